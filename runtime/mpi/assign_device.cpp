#include "group.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace kernelbind::mpi {
namespace {

bool is_named(const kb::device &device, const std::string &selector) {
  return strcasestr(device.name().c_str(), selector.c_str()) != nullptr;
}

/// The devices of the chosen one's platform and kind that the selector could equally mean.
std::vector<kb::device> candidates(const std::string &selector) {
  const kb::device chosen = kb::find_device(selector);
  // An index is the launcher's own assignment.
  if (!selector.empty() && selector.size() <= 2 &&
      selector.find_first_not_of("0123456789") == std::string::npos)
    return {chosen};
  std::vector<kb::device> alike = kb::devices();
  std::erase_if(alike, [&](const kb::device &device) {
    return device.info<cl_platform_id>(CL_DEVICE_PLATFORM) !=
               chosen.info<cl_platform_id>(CL_DEVICE_PLATFORM) ||
           device.kind() != chosen.kind() ||
           (is_named(chosen, selector) && !is_named(device, selector));
  });
  return alike;
}

} // namespace
} // namespace kernelbind::mpi

cl_int kb_mpi_assign_device(const kb_mpi_group *group) {
  using namespace kernelbind::mpi;
  return guard(__func__, [&] {
    engine_of(group);
    const char *selector = std::getenv("KERNELBIND_DEVICE");
    const std::vector<kb::device> devices = candidates(selector ? selector : "");
    const auto turn = static_cast<std::size_t>(group->rank_on_node) % devices.size();
    kb::set_default_queue(kb::queue(devices[turn]));
  });
}
