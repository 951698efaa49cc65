#include "compute.hpp"

#include <algorithm>

int shifted() {
  return compute(FIRST, [](int value) { return value + STEP; });
}
