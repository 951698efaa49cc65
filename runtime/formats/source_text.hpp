// From a kernel file, as an editor saved it, to the text that a compiler gets.
#pragma once

#include <string>

namespace kernelbind::format {

struct SourceText {
  std::string text;
  /// Why there is no text, as in "it is a binary file". Otherwise empty.
  std::string problem = {};
};

/// Drops UTF-8's byte-order mark, and ends every line with '\n'. Other bytes pass as they are. If
/// the file is only C++ raw strings, alone or as the initialiser of one variable, the text is what
/// they hold. Lines keep their numbers.
SourceText source_text(std::string bytes);

} // namespace kernelbind::format
