// What a device binary was built for and from.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::binary {

namespace target {
inline constexpr std::string_view spirv = "spirv", ptx = "ptx", device = "device",
                                  intel_fpga = "intel-fpga", xilinx = "xilinx";
}

struct KernelInterface {
  std::string name;
  std::string digest;     ///< of all that a launch depends on
  std::string parameters; ///< for people: "global float *x, int n"
};

/// An empty member is not known, or does not matter.
struct Record {
  std::string target;
  bool is_object = false;    ///< functions to link, as opposed to a program
  bool is_emulation = false; ///< for the emulator of an FPGA
  std::string platform, device, driver, board;
  std::string file, variant, source_digest;
  /// For programs that were joined into one: the source digest of each, with commas between.
  std::string member_digests;
  /// Of each object that was linked in, with commas between, and of the user's flags for the
  /// compiler.
  std::string linked_digest, flags_digest;
  /// Those of --options-for whose macros or language it was built with. Empty means none.
  std::string selectors;
  std::vector<KernelInterface> kernels;
};

/// A binary that must not be used. The message follows its name: "is cut short".
struct UnusableBinary : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace kernelbind::binary
