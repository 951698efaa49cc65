#include "core/device/tenancy.hpp"

#include "core/device/hooks.hpp"
#include "support/immortal.hpp"

#include <chrono>
#include <map>
#include <thread>

namespace kernelbind {
namespace {

using Tenancies = std::map<cl_device_id, std::weak_ptr<const void>>;

constexpr std::chrono::microseconds tenancy_poll_interval{200};

} // namespace

Tenancy current_tenancy(cl_device_id device) { return (*Locked<Tenancies>())[device].lock(); }

Tenancy begin_tenancy(cl_device_id device) {
  for (;;) {
    if (const Locked<Tenancies> tenancies; (*tenancies)[device].expired()) {
      Tenancy begun = std::make_shared<char>();
      (*tenancies)[device] = begun;
      return begun;
    }
    // Each time, as another thread may have been loading its program.
    hooks.release_loaded_builds(device);
    std::this_thread::sleep_for(tenancy_poll_interval);
  }
}

} // namespace kernelbind
