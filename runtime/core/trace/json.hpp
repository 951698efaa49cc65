// Writing JSON objects, the same in every locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kernelbind::trace {

class JsonObject {
public:
  /// Bytes that are not UTF-8 become U+FFFD.
  JsonObject &text(std::string_view key, std::string_view value);
  JsonObject &number(std::string_view key, std::uint64_t value);
  JsonObject &microseconds(std::string_view key, std::int64_t nanoseconds);
  /// `value` is JSON already.
  JsonObject &raw(std::string_view key, std::string_view value);

  std::string str() const { return '{' + members_ + '}'; }

private:
  std::string members_;
};

} // namespace kernelbind::trace
