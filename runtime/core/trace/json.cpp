#include "core/trace/json.hpp"

#include <algorithm>
#include <bit>

namespace kernelbind::trace {
namespace {

/// The length of the character of several bytes that starts `text`, or zero if it is malformed.
std::size_t utf8_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size())
    return 0;
  char32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr char32_t least[] = {0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < least[length - 2] || code > 0x10ffff || surrogate ? 0 : length;
}

void append_quoted(std::string &json, std::string_view text) {
  json += '"';
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const std::size_t length = byte < 0x80 ? 1 : utf8_length(text);
    if (length == 0)
      json += "\\ufffd";
    else if (byte == '"' || byte == '\\')
      json += {'\\', text[0]};
    else if (byte < 0x20)
      json += {'\\', 'u', '0', '0', "01"[byte / 16], "0123456789abcdef"[byte % 16]};
    else
      json += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  json += '"';
}

} // namespace

JsonObject &JsonObject::raw(std::string_view key, std::string_view value) {
  if (!members_.empty())
    members_ += ',';
  append_quoted(members_, key);
  members_ += ':';
  members_ += value;
  return *this;
}

JsonObject &JsonObject::text(std::string_view key, std::string_view value) {
  append_quoted(raw(key, "").members_, value);
  return *this;
}

JsonObject &JsonObject::number(std::string_view key, std::uint64_t value) {
  return raw(key, std::to_string(value));
}

JsonObject &JsonObject::microseconds(std::string_view key, std::int64_t nanoseconds) {
  std::string digits = std::to_string(std::max<std::int64_t>(nanoseconds, 0));
  while (digits.size() < 4)
    digits.insert(digits.begin(), '0');
  digits.insert(digits.end() - 3, '.');
  return raw(key, digits);
}

} // namespace kernelbind::trace
