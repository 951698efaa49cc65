// Failures as values, which can be kept and sent to another rank.
#pragma once

#include <kernelbind/error.hpp>

#include <optional>
#include <sstream>

namespace kernelbind::mpi {

using kb::detail::check;
using kb::detail::check_opencl;

using Failure = std::optional<kb::error>;

std::string concat(const auto &...parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

[[noreturn]] void fail(cl_int status, const auto &...parts) {
  kb::detail::fail(status, concat(parts...));
}

inline void raise_if(const Failure &failure) {
  if (failure)
    throw kb::error(*failure);
}

/// Throws unless `code` is MPI_SUCCESS.
void check_mpi(int code, const char *call);

/// Runs `body`, and keeps what it throws unless `failure` holds an earlier one.
void attempt(Failure &failure, auto &&body) noexcept {
  try {
    body();
  } catch (const kb::error &error) {
    if (!failure)
      failure = error;
  } catch (const std::exception &error) {
    if (!failure)
      failure.emplace(CL_OUT_OF_HOST_MEMORY, error.what());
  }
}

} // namespace kernelbind::mpi
