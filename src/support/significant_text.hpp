// The part of a source that a device binary depends on.
#pragma once

#include <string>
#include <string_view>

namespace kernelbind::support {

/// Replaces trigraphs, and joins each line that ends in a backslash to the next.
std::string join_lines(std::string_view text);

/// `code` without its comments, indentation, blank lines and #line directives; or all of it, if it
/// asks for a line's number or has a literal of C++. Stored digests are made from the result, so it
/// must never change, and it depends on no version of Clang.
std::string significant_text(std::string_view code);

} // namespace kernelbind::support
