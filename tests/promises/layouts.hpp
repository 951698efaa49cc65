// Prints the lines of a list of layouts.
#pragma once

#include <cstddef>
#include <cstdio>

#pragma GCC diagnostic ignored "-Winvalid-offsetof"

#define SHOW_TYPE(type)                                                                            \
  std::printf("%s: size %zu, alignment %zu\n", #type, sizeof(type), alignof(type))
#define SHOW_MEMBER(type, member)                                                                  \
  std::printf("%s::%s: offset %zu, size %zu\n", #type, #member, offsetof(type, member),            \
              sizeof(type::member))
#define SHOW_VALUE(name) std::printf("%s = %d\n", #name, static_cast<int>(name))
