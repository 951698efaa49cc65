// Lambdas that one source file uses in kernels, and another only on the host.
#pragma once

#include "numbers.hpp"

#include <algorithm>

/// As written, GCC and Clang put these captures in different orders.
inline auto make_mixed(char small, long large) {
  const int limit = 5;
  return [=] { return std::min(limit, static_cast<int>(small)) + large * hundred; };
}

inline auto make_through(char small) { return make_mixed(small, 2); }

template <class T>
auto make_scaled(T value, char unused_by_most) {
  return [=]() -> long {
    if constexpr (sizeof(T) == 1)
      return unused_by_most;
    else
      return value * static_cast<long>(sizeof(T));
  };
}

inline auto make_generic(char small, long large) {
  const short limit = 5;
  return [=](auto more) mutable { return std::min<short>(limit, small) + large + more; };
}

long sum_on_host(char small);
void run_other_file();
