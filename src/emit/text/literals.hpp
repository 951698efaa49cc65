// Users' text made safe for the places where generated code holds it.
#pragma once

#include "ir/module.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::emit {

/// A C string literal of any bytes, all in ASCII and free of trigraphs.
std::string string_literal(std::string_view text);

/// The elements of an array of strings that join to `text`, each followed by a comma and a line
/// break. None is longer than the 4,095 bytes that every C99 compiler must take.
std::string string_pieces(std::string_view text);

/// A constant expression of C and C++ with the number's type and exact value. For `int` and wider
/// integers it also works in an #if.
std::string number_literal(const ir::Export &number);

/// One line that can stand inside a block comment.
std::string comment_text(std::string_view text);

/// A block comment of any number of lines, which ends with a line break.
std::string doc_comment(std::string_view text);

/// Joins list items with commas: on one line if they are short, else one item on each line.
std::string comma_list(const std::vector<std::string> &items, std::string_view indent);

} // namespace kernelbind::emit
