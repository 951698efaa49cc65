#pragma once

#include <stdexcept>

namespace kernelbind::source {

/// Input that cannot be used. The text says why, in words for the user.
class Refusal : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace kernelbind::source
