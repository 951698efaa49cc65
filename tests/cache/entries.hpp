// Entries that the tests and their children know by a number.
#pragma once

#include "core/cache/cache.hpp"

#include <random>

namespace kernelbind::test {

inline cache::Key key(int number) { return cache::Key("test 1").add(std::to_string(number)); }

inline cache::Bytes payload(int number, std::size_t size = 1000) {
  std::mt19937 random(number);
  cache::Bytes bytes(size);
  for (unsigned char &byte : bytes)
    byte = static_cast<unsigned char>(random());
  return bytes;
}

} // namespace kernelbind::test
