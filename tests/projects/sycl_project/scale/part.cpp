#include "compute.hpp"
#include "factor.hpp"

int scaled() {
  return compute(FIRST, [](int value) { return value * factor; });
}
