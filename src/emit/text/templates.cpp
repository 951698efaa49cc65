#include "emit/text/templates.hpp"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

namespace kernelbind::emit {

std::string_view template_text(std::string_view name) {
  static const std::unordered_map<std::string_view, std::string_view> files = {
#include "templates.inc"
  };
  return files.at(name);
}

std::string substitute_text(std::string_view text, std::initializer_list<Substitution> values) {
  llvm::SmallVector<std::string_view, 64> pieces;
  for (std::size_t brace = 0; (brace = std::min(text.find('{'), text.find('}'))) != text.npos;) {
    const bool is_doubled = brace + 1 < text.size() && text[brace + 1] == text[brace];
    pieces.push_back(text.substr(0, brace + is_doubled));
    text.remove_prefix(brace + 1 + is_doubled);
    if (is_doubled)
      continue;
    const std::string_view name = text.substr(0, text.find('}'));
    const auto *value = std::ranges::find(values, name, &Substitution::name);
    if (value == values.end())
      throw std::logic_error(fmt::format("a template has no value for '{}'", name));
    pieces.push_back(value->text);
    text.remove_prefix(name.size() + 1);
  }
  pieces.push_back(text);

  std::size_t size = 0;
  for (const std::string_view piece : pieces)
    size += piece.size();
  std::string result(size, '\0');
  for (char *next = result.data(); const std::string_view piece : pieces)
    next += piece.copy(next, piece.size());
  return result;
}

} // namespace kernelbind::emit
