// Turning a failure into a status, the last error and a line on standard error.
#pragma once

#include "support/error.hpp"

#include <cstdio>

namespace kernelbind::metacl {

/// The body of a public function. `name` is null where nothing is to be printed.
int report(const char *name, auto &&body) noexcept {
  const cl_int status = guard(nullptr, body);
  if (status != CL_SUCCESS && name)
    std::fprintf(stderr, "%s: %s\n", name, kb_last_error());
  return status;
}

} // namespace kernelbind::metacl
