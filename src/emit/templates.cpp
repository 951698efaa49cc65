#include "emit/templates.hpp"

#include "emit/text.hpp"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace kernelbind::emit {

std::string_view embedded_file(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> files[] = {
#include "embedded_files.inc"
  };
  for (const auto &[file, text] : files)
    if (file == name)
      return text;
  throw std::logic_error(fmt::format("no embedded file is named '{}'", name));
}

std::string fill_blanks(std::string_view name, std::initializer_list<Blank> blanks) {
  llvm::SmallVector<std::string_view, 64> pieces;
  std::string_view rest = embedded_file(name);
  while (!rest.empty()) {
    const std::size_t brace = std::min(rest.find('{'), rest.find('}'));
    pieces.push_back(rest.substr(0, brace));
    if (brace == std::string_view::npos)
      break;
    rest.remove_prefix(brace);
    if (rest.starts_with("{{") || rest.starts_with("}}")) {
      pieces.push_back(rest.substr(0, 1));
      rest.remove_prefix(2);
      continue;
    }
    const std::string_view key = rest.substr(1, rest.find('}') - 1);
    const auto *blank = std::ranges::find(blanks, key, &Blank::name);
    if (blank == blanks.end())
      throw std::logic_error(fmt::format("'{}' has no value for '{}'", name, key));
    pieces.push_back(blank->text);
    rest.remove_prefix(key.size() + 2);
  }
  return concatenate(pieces);
}

} // namespace kernelbind::emit
