#include "group.hpp"

#include "support/device_selector.hpp"

#include <chrono>
#include <cstdlib>
#include <thread>

namespace kernelbind::mpi {
namespace {

/// A board that another rank has opened has no name. It must count, or the ranks' turns differ.
bool may_be_named(const kb::device &device, const DeviceSelector &selector) {
  try {
    return selector.is_part_of(device.name());
  } catch (const kb::error &error) {
    if (error.status() != CL_DEVICE_NOT_AVAILABLE)
      throw;
    return true;
  }
}

/// The devices of the chosen one's platform and kind that the selector could equally mean.
std::vector<kb::device> candidates(const std::string &text) {
  const DeviceSelector selector(text);
  const kb::device chosen = kb::find_device(text);
  // An index means that whoever started the ranks has given each its device.
  if (selector.index())
    return {chosen};
  std::vector<kb::device> alike = kb::devices();
  std::erase_if(alike, [&](const kb::device &device) {
    return device.info<cl_platform_id>(CL_DEVICE_PLATFORM) !=
               chosen.info<cl_platform_id>(CL_DEVICE_PLATFORM) ||
           device.kind() != chosen.kind() ||
           (selector.is_part_of(chosen.name()) && !may_be_named(device, selector));
  });
  return alike;
}

/// Intel's runtime opens each board to learn its name, so another rank that is choosing may hold
/// this one's for a moment. Each rank pauses for its own time, to get out of step with the others.
void assign_device(const std::string &selector, std::size_t rank) {
  using namespace std::chrono_literals;
  for (auto pause = 10ms;; pause *= 2) {
    try {
      const std::vector<kb::device> devices = candidates(selector);
      return kb::set_default_queue(kb::queue(devices[rank % devices.size()]));
    } catch (const kb::error &error) {
      if (error.status() != CL_DEVICE_NOT_AVAILABLE || pause > 1s)
        throw;
    }
    std::this_thread::sleep_for(pause + rank % 16 * pause / 16);
  }
}

} // namespace
} // namespace kernelbind::mpi

cl_int kb_mpi_assign_device(const kb_mpi_group *group) {
  using namespace kernelbind;
  using namespace kernelbind::mpi;
  return guard_mpi(__func__, [&] {
    engine_of(group);
    const char *selector = std::getenv("KERNELBIND_DEVICE");
    assign_device(selector ? selector : "", static_cast<std::size_t>(group->rank_on_node));
  });
}
