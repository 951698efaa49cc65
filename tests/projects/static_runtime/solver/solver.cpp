#include "kernels.kb.hpp"

#include <cstdio>

// At file scope, where GCC compares a class's visibility with that of its members.
class Doubler {
public:
  explicit Doubler(int value) : values_(std::vector{value}) {}
  int run() const {
    kernels::twice(kb::launch(1), values_);
    return values_.read().front();
  }

private:
  kb::buffer<int> values_;
};

namespace {

int twice(int value) {
  if (kb_default_device()) {
    std::puts("on a device");
    return Doubler(value).run();
  }
  try {
    return Doubler(value).run();
  } catch (const kb::error &error) {
    std::printf("on the host, as %s\n", error.what());
    return 2 * value;
  }
}

// This file comes before the runtime in the link.
const int at_load = twice(1);

} // namespace

extern "C" int solve(int value) { return twice(value) + at_load; }
