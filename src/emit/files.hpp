// The three generated files, and the wording that they share.
#pragma once

#include "emit/binding.hpp"
#include "emit/render.hpp"

#include <string>

namespace kernelbind::emit {

std::string render_c_header(const Binding &binding);
std::string render_cpp_header(const Binding &binding);
/// Adds to `embedded` the files that the assembler reads.
std::string render_tables(const Binding &binding, std::vector<File> &embedded);

/// For a module that embeds no binary, and whose own `header` declares its tables. It leaves out
/// the functions that run when the module is loaded and unloaded.
std::string render_tables(const Binding &binding, std::string_view header);

/// The first line of each file.
std::string banner(const Binding &binding);

/// The kernel's doc comment, its declaration and where it stands.
std::string wrapper_comment(const Wrapper &wrapper);

/// Joins list items with commas: on one line if they are short, else an item a line.
std::string comma_list(const std::vector<std::string> &items, std::string_view indent);

} // namespace kernelbind::emit
