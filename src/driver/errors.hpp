// The errors that a caller of the pipeline must tell from the others, which are std::runtime_error.
#pragma once

#include <stdexcept>

namespace kernelbind::driver {

/// A mistake in what was asked for, as opposed to one in an input.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A kernel file has errors, which have been printed.
struct ParseError : std::exception {};

} // namespace kernelbind::driver
