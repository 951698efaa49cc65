#include "kernels.kb.hpp"

// Calls the kernel in each way that makes the compiler emit a function of its own.
extern "C" __attribute__((visibility("default"))) int FUNCTION(int value) {
  const kb::buffer<int> x(std::vector{value});
  kernels::scale_args named;
  named.x = x;
  kernels::scale(kb::launch(1), x);
  kernels::scale.with(kb::launch(1), named);
  kernels::scale.bind(x)(kb::launch(1));
  const bool is_own =
      kernels::scale.handle()->module == kernels_module() && kernels::module() == kernels_module();
  return is_own ? x.read().front() : -1;
}
