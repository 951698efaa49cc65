// What a device test needs to know of the platform that it runs on.
#pragma once

#include "support/catch.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>

namespace kernelbind::test {

/// The name given to on-platform: "pocl", "oclgrind", "intel-cpu", "intel-fpga", "pocl6",
/// "intel-board", "xrt", "all" or "default".
inline std::string platform() {
  const char *name = std::getenv("KERNELBIND_TEST_PLATFORM");
  return name ? name : "default";
}

/// Whether it is PoCL with the ways of a board's runtime.
inline bool is_board() { return platform() == "intel-board" || platform() == "xrt"; }

/// Returns `present`. If that is false, says that the test lacks `feature`, in a line that
/// ./dev test repeats at its end.
inline bool available(bool present, const std::string &feature) {
  if (!present)
    std::fprintf(stderr, "SKIPPED: \"%s\" on %s: needs %s\n",
                 Catch::getResultCapture().getCurrentTestName().c_str(), platform().c_str(),
                 feature.c_str());
  return present;
}

} // namespace kernelbind::test

/// Leaves the test case. Inside a SECTION use `if (available(...))`, as returning would hide the
/// sections that follow.
#define SKIP_UNLESS(present, feature)                                                              \
  do {                                                                                             \
    if (!::kernelbind::test::available(present, feature))                                          \
      return;                                                                                      \
  } while (false)
