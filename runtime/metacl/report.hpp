// Turning a failure into a status, the last error and a line on standard error.
#pragma once

#include <kernelbind/error.hpp>
#include <kernelbind/layer.h>

#include <cstdio>

namespace kernelbind::metacl {

using kb::detail::check;
using kb::detail::fail;

/// The body of a public function. `name` is null where nothing is to be printed.
int report(const char *name, auto &&body) noexcept {
  try {
    body();
    return CL_SUCCESS;
  } catch (const kb::error &error) {
    kb_set_last_error(error.status(), error.what());
  } catch (const std::exception &error) {
    kb_set_last_error(CL_OUT_OF_HOST_MEMORY, error.what());
  }
  if (name)
    std::fprintf(stderr, "%s: %s\n", name, kb_last_error());
  return kb_last_status();
}

} // namespace kernelbind::metacl
