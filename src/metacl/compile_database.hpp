// A file's flags from compile_commands.json or compile_flags.txt, as a Clang tool finds them.
#pragma once

#include <string>
#include <vector>

namespace kernelbind::metacl {

/// Searches `build_path`, or else the file's folder, and then their parents. Throws if a
/// `build_path` leads to no flags for the file.
std::vector<std::string> recorded_flags(const std::string &file, const std::string &build_path);

} // namespace kernelbind::metacl
