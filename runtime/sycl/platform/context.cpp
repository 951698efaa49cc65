#include "support/immortal.hpp"
#include "sycl/platform/site.hpp"

#include <algorithm>
#include <map>

namespace sycl {
namespace detail {
namespace {

using kernelbind::Locked;

struct SharedContexts : std::map<std::vector<cl_device_id>, kb::context> {};
struct DefaultContexts : std::map<cl_context, context> {};
struct Sites : std::map<std::pair<cl_context, cl_device_id>, Site *> {};

kb::context native_context_for(const std::vector<device> &members) {
  const std::lock_guard driver(commands::driver_mutex());
  if (members.size() == 1)
    return kb::queue(device_of(members.front())).context();
  std::vector<cl_device_id> key;
  for (const device &member : members)
    key.push_back(internals::state(member));
  const Locked<SharedContexts> known;
  kb::context &shared = (*known)[key];
  if (!shared)
    shared = kb::context(kb::detail::borrow_devices(key));
  return shared;
}

device_limits limits_of(const device &on) {
  return {on.get_info<info::device::max_work_group_size>(),
          on.get_info<info::device::max_compute_units>(),
          static_cast<size_t>(on.get_info<info::device::local_mem_size>()), on.is_cpu()};
}

} // namespace

context context_over(kb::context native, async_handler on_errors) {
  std::vector<device> members;
  for (const kb::device &member : native.devices())
    members.push_back(internals::make<device>(member.handle()));
  return internals::make<context>(std::make_shared<context_state>(
      context_state{std::move(native), std::move(members), std::move(on_errors)}));
}

context default_context(const device &of) {
  const kb::context native = native_context_for({of});
  const Locked<DefaultContexts> known;
  if (!known->contains(native.handle()))
    known->emplace(native.handle(), context_over(native, {}));
  return known->at(native.handle());
}

Site::Site(const kb::context &in, const device &on)
    : native_context(in), native_device(device_of(on)),
      driver(kernelbind::driver_of(native_device.platform_name())), limits(limits_of(on)),
      has_svm(native_device.supports_svm()), has_fp64(on.has(aspect::fp64)), own_queue(new_queue()),
      own_commands(own_queue, false) {}

kb::queue Site::new_queue() const {
  const auto lock = lock_driver();
  return {native_context, native_device};
}

Site &Site::of(const context &in, const device &on) {
  const context_state &state = *internals::state(in);
  if (std::ranges::count(state.devices, on) == 0)
    refuse(errc::invalid, '\'', device_of(on).name(), "' is not one of the context's devices");
  const Locked<Sites> known;
  Site *&site = (*known)[{state.native.handle(), internals::state(on)}];
  if (!site)
    site = new Site(state.native, on);
  return *site;
}

void Site::add_shared_queue(cl_command_queue queue) {
  const std::lock_guard lock(mutex_);
  shared_queues_.push_back(kb::queue::borrow(queue));
}

void Site::remove_shared_queue(cl_command_queue queue) {
  const std::lock_guard lock(mutex_);
  shared_queues_.erase(std::ranges::find(shared_queues_, queue, &kb::queue::handle));
}

void Site::finish_shared_queues() {
  std::unique_lock lock(mutex_);
  const std::vector<kb::queue> queues = shared_queues_;
  lock.unlock();
  const auto driver_lock = lock_driver();
  // Not kb_finish(), which would take the reports of checked kernels from the queue's own wait.
  for (const kb::queue &queue : queues)
    kb::detail::check_opencl(clFinish(queue.handle()), "wait for a shared queue");
}

} // namespace detail

context::context(const std::vector<device> &members, async_handler on_errors,
                 const property_list &properties)
    : with_properties(properties), state_(detail::translating([&] {
        if (members.empty())
          detail::fail(errc::invalid, "a context needs at least one device");
        return std::make_shared<detail::context_state>(detail::context_state{
            detail::native_context_for(members), members, std::move(on_errors)});
      })) {}

std::vector<device> context::get_devices() const { return state_->devices; }

} // namespace sycl
