// The host and the device agree on random structs: each member is written on one side and read on
// the other. The build has also compiled the device's view of each size, offset and type.
#include "layouts.kb.hpp"
#include "support/platform.hpp"

namespace kernelbind::test {
namespace {

/// The names of the members that do not hold their numbers.
using Mismatches = std::vector<std::string>;

#include "layouts.inc"

} // namespace

TEST_CASE("the host reads what the device wrote into random structs") {
  for (const auto &group : device_writes)
    CHECK(group() == Mismatches{});
}

TEST_CASE("the device reads random structs that are passed by value") {
  for (const auto &group : device_reads)
    CHECK(group() == Mismatches{});
}

} // namespace kernelbind::test
