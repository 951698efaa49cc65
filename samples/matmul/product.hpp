#pragma once

#include <kernelbind/tasks.hpp>

/// C = A * B for square matrices, as one task for each pair of blocks.
class Product {
public:
  Product(std::size_t size, std::size_t block);

  /// Returns the seconds from the first submit until C is back on the host. Throws if it is wrong.
  double run(kb::graph &graph);

  double gflops(double seconds) const;

private:
  void check() const;

  std::size_t size_, block_;
  std::vector<float> a_, b_, c_;
};
