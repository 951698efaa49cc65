#include "core/launch/residence.hpp"

#include "core/trace/trace.hpp"
#include "support/immortal.hpp"

namespace kernelbind::binary {
namespace {

struct Resident {
  std::weak_ptr<Build> build;
  std::string name;

  /// Without lock(), which could leave the last reference to be released here.
  bool is(const std::shared_ptr<Build> &other) const {
    return !build.owner_before(other) && !other.owner_before(build);
  }
};

struct Residents {
  std::mutex mutex;
  std::map<cl_device_id, Resident> of_device;
};

} // namespace

bool is_reconfigurable(const DeviceFacts &device) {
  return std::string_view(device.kind) == "fpga";
}

bool would_reconfigure(const DeviceFacts &device, const std::shared_ptr<Build> &build) {
  auto &residents = immortal<Residents>();
  const std::lock_guard lock(residents.mutex);
  return is_reconfigurable(device) && !residents.of_device[device.id].is(build);
}

void note_resident(const Queue &queue, const std::shared_ptr<Build> &build,
                   const kb_kernel &kernel) {
  auto &residents = immortal<Residents>();
  std::unique_lock lock(residents.mutex);
  Resident &resident = residents.of_device[queue.device().id];
  if (resident.is(build))
    return;
  const std::string name = describe(kernel.module->programs[kernel.program]);
  const Resident previous = std::exchange(resident, {build, name});
  lock.unlock();

  trace::Span span("reconfigure", "reconfigure for " + name, queue.handle());
  span.note("device", queue.device().name);
  span.note("from", previous.name.empty() ? "nothing" : previous.name);
  span.note("to", name);
}

} // namespace kernelbind::binary
