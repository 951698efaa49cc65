// This file is not outlined, so it has the lambdas as they are written.
#include "makers.hpp"

long sum_on_host(char small) {
  return make_mixed(small, 1)() + make_through(small)() + make_scaled(3, small)() +
         make_generic(small, 0)(0) - small;
}
