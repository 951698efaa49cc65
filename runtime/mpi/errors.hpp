// Errors as values, which can be kept and sent to another rank.
#pragma once

#include "support/error.hpp"

#include <optional>

namespace kernelbind::mpi {

using MaybeError = std::optional<kb::error>;

inline void throw_if(const MaybeError &failure) {
  if (failure)
    throw kb::error(*failure);
}

/// Runs `body`, and keeps what it throws unless `failure` holds an earlier error.
void attempt(MaybeError &failure, auto &&body) noexcept {
  try {
    body();
  } catch (...) {
    if (!failure)
      failure = current_error(nullptr);
  }
}

/// As guard(), but it also puts `function` ahead of the errors that were kept as values.
cl_int guard_mpi(const char *function, auto &&body) noexcept {
  MaybeError failure;
  attempt(failure, body);
  return failure
             ? kb_set_last_error(failure->status(), concat(function, ": ", failure->what()).c_str())
             : CL_SUCCESS;
}

} // namespace kernelbind::mpi
