// Users' text made safe for the places where generated code holds it.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace kernelbind::emit {

std::string concatenate(std::span<const std::string_view> pieces);

/// For what is written once for each kernel or parameter, where fmt::format's time shows.
template <class... Pieces>
std::string concat(const Pieces &...pieces) {
  return concatenate(std::array{std::string_view(pieces)...});
}

/// A C string literal of any bytes, all in ASCII and free of trigraphs.
std::string string_literal(std::string_view text);

/// The elements of an array of strings that join to `text`, each followed by a comma and a line
/// break. None is longer than the 4,095 bytes that every C99 compiler must take.
std::string string_pieces(std::string_view text);

/// One line that can stand inside a block comment.
std::string comment_text(std::string_view text);

/// A block comment of any number of lines, which ends with a line break.
std::string doc_comment(std::string_view text);

/// Valid UTF-8 that cannot steer a terminal or reorder what is shown.
std::string printable(std::string_view text);

/// The same, but line breaks stay.
std::string printable_lines(std::string_view text);

} // namespace kernelbind::emit
