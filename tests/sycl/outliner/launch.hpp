// The least that makes a kernel. It parses far sooner than all of SYCL.
#pragma once

#include <sycl/detail/outlined.hpp>

template <class Name = sycl::detail::unnamed, class Function>
void launch(const Function &) {
  sycl::detail::outline<Name, Function>();
}
