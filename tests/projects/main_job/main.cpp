#include "blas.kb.hpp"
#include "builtins.kb.hpp"

#include <cstdio>
#include <vector>

int main() {
  const kb::buffer<int> x(std::vector{1, 2, 3}), y(std::vector{10, 20, 30}), sum(3);
  blas::axpy(kb::launch(3), 2, x, y);
  builtins::pocl_add_i32(kb::launch(3), x, y, sum);
  const std::vector<int> result = sum.read();
  std::printf("%d %d %d\n", result[0], result[1], result[2]);
  return result == std::vector{13, 26, 39} ? 0 : 1;
}
