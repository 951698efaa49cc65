// Random kernels that use their buffers in roundabout ways, depending on the macros A and B.
#pragma once

#include <array>
#include <random>
#include <string>

namespace kernelbind::test {

/// A kernel takes this many buffers, and then one for the sum of all that it loads.
constexpr std::size_t buffers = 3;
/// The `int`s in each buffer.
constexpr std::size_t cells = 4;

struct RandomKernel {
  std::string name;
  std::string source; ///< With the macros and functions that are its own.
  /// The same with a call in place of each alias, on which the drivers that we test with crash.
  std::string driver_source;
  std::array<bool, buffers> is_const{};
};

/// What every file starts with.
extern const char *const common_source;
/// Bodies that the driver gets and the generator does not, as with --link.
extern const char *const linked_source;
/// A flag for both the generator and the driver.
extern const char *const common_flag;

RandomKernel random_kernel(std::size_t number, std::mt19937 &random);

} // namespace kernelbind::test
