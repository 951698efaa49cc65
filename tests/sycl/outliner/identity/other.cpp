// Its sites have the same numbers as those of main.cpp, and its functions the same names.
#include "../on_device.hpp"
#include "makers.hpp"

namespace {
struct Doubler {
  int value;
  long operator()() const { return value * 2L + 1000; }
};
} // namespace

void run_other_file() {
  expect(1014, Doubler{7});
  expect(303, make_mixed(3, 3));
}
