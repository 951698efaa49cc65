// Users' text made safe for the places where generated code holds it.
#pragma once

#include "ir/module.hpp"

#include <llvm/ADT/SmallString.h>

#include <string>
#include <string_view>

namespace kernelbind::emit {

/// A C string literal of any bytes, all in ASCII and free of trigraphs.
std::string string_literal(std::string_view text);

/// Appends the elements of an array of strings that join to `text`, each followed by a comma and a
/// line break. None is longer than the 4,095 bytes that every C99 compiler must take.
void append_pieces(std::string &out, std::string_view text);

/// A constant expression of C and C++ with the number's type and exact value. For `int` and wider
/// integers it also works in an #if.
std::string number_literal(const ir::Export &number);

/// One line that can stand inside a block comment.
std::string comment_text(std::string_view text);

/// A block comment of any number of lines, which ends with a line break.
std::string doc_comment(std::string_view text);

/// Joins list items with commas: on one line if they are short, else one item on each line.
class CommaList {
public:
  /// `indent` must outlive it.
  explicit CommaList(llvm::StringRef indent) : indent_(indent) {}

  /// Adds the one item that the parts join to.
  void add(std::initializer_list<llvm::StringRef> parts);
  std::string_view text() const { return fits_a_line() ? line_.str() : lines_.str(); }

private:
  bool fits_a_line() const { return line_.size() <= 72; }

  llvm::StringRef indent_;
  llvm::SmallString<256> line_, lines_;
};

} // namespace kernelbind::emit
