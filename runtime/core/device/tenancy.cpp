#include "core/device/tenancy.hpp"

#include "core/device/hooks.hpp"
#include "support/error.hpp"
#include "support/immortal.hpp"

#include <chrono>
#include <map>
#include <thread>
#include <vector>

namespace kernelbind {
namespace {

using Tenancies = std::map<cl_device_id, std::weak_ptr<const void>>;

struct SwitchWatchers : std::vector<void (*)(cl_device_id)> {};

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

void watch_switches(void (*make_way)(cl_device_id device)) {
  Locked<SwitchWatchers>()->push_back(make_way);
}

void announce_switch(cl_device_id device) {
  const SwitchWatchers watchers = *Locked<SwitchWatchers>();
  for (const auto make_way : watchers)
    make_way(device);
}

} // namespace kernelbind

cl_int kb_watch_switches(void (*make_way)(cl_device_id device)) {
  using namespace kernelbind;
  return guard(__func__, [&] {
    if (!make_way)
      fail(CL_INVALID_VALUE, "the function is null");
    watch_switches(make_way);
  });
}
