#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

/// Each target defines it.
void fuzz(std::string_view input);

inline void require(bool holds, const char *property) {
  if (holds)
    return;
  std::fprintf(stderr, "violated: %s\n", property);
  std::abort();
}

/// The parts of `input` between backquotes, which mean nothing in C.
inline std::vector<std::string> split(std::string_view input) {
  std::vector<std::string> parts(1);
  for (const char c : input)
    if (c == '`')
      parts.emplace_back();
    else
      parts.back() += c;
  return parts;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  fuzz({reinterpret_cast<const char *>(data), size});
  return 0;
}
