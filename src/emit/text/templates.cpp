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

Template::Template(std::string_view text) {
  for (std::size_t brace = 0; (brace = std::min(text.find('{'), text.find('}'))) != text.npos;) {
    const bool is_doubled = brace + 1 < text.size() && text[brace + 1] == text[brace];
    pieces_.push_back({text.substr(0, brace + is_doubled), false});
    text.remove_prefix(brace + 1 + is_doubled);
    if (is_doubled)
      continue;
    pieces_.push_back({text.substr(0, text.find('}')), true});
    text.remove_prefix(std::min(pieces_.back().text.size() + 1, text.size()));
  }
  pieces_.push_back({text, false});
}

void Template::append_pieces(std::string &out, std::span<const Piece> pieces, Values values) {
  llvm::SmallVector<std::string_view, 64> texts;
  std::size_t size = 0;
  for (auto [text, is_name] : pieces) {
    if (is_name) {
      const auto *value = std::ranges::find(values, text, &Substitution::name);
      if (value == values.end())
        throw std::logic_error(fmt::format("a template has no value for '{}'", text));
      text = value->text;
    }
    texts.push_back(text);
    size += text.size();
  }
  out.append(size, '\0');
  for (char *next = out.data() + out.size() - size; const std::string_view text : texts)
    next += text.copy(next, text.size());
}

void Template::surround(std::string &body, Values values) const {
  const auto place = std::ranges::find(pieces_, Piece{"body", true});
  if (place == pieces_.end())
    throw std::logic_error("a template has no place for 'body'");
  std::string head;
  append_pieces(head, {pieces_.begin(), place}, values);
  body.insert(0, head);
  append_pieces(body, {place + 1, pieces_.end()}, values);
}

} // namespace kernelbind::emit
