// The same launches, made by generated wrappers and by SYCL.
#pragma once

#include <functional>

/// The elements of each of the three arrays. Both that are added hold ones.
constexpr std::size_t elements = 64;

struct Contestant {
  /// Each makes one launch: of an empty kernel, or of the one that adds.
  std::function<void()> empty, add;
  std::function<void()> wait;
  /// The first element of the sum.
  std::function<int()> read;
};

Contestant with_accessors();
/// On an in-order queue.
Contestant with_pointers();
