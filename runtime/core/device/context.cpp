#include "core/device/context.hpp"

#include "core/device/exit.hpp"
#include "core/device/fork.hpp"
#include "core/device/hooks.hpp"
#include "core/device/watch.hpp"
#include "os/process.hpp"
#include "support/callbacks.hpp"
#include "support/immortal.hpp"
#include "support/info.hpp"

#include <kernelbind/device.h>

#include <algorithm>
#include <cstdlib>
#include <shared_mutex>
#include <unordered_map>

namespace kernelbind {
namespace {

constexpr size_t first_sweep = 16;
/// How many contexts without a queue are kept, in case they are given another.
constexpr size_t idle_contexts_kept = 8;

struct Registry {
  std::shared_mutex mutex;
  std::unordered_map<cl_context, std::shared_ptr<Context>> contexts;
  std::unordered_map<cl_command_queue, std::shared_ptr<Queue>> queues;
  std::shared_ptr<Queue> default_queue;
  size_t next_sweep = first_sweep;
  uint64_t contexts_seen = 0;
};

/// What the runtime made itself. Its lock is taken before the registry's.
struct OwnObjects {
  std::mutex mutex;
  std::map<cl_device_id, Ref<cl_context>> contexts;
  /// On the device that KERNELBIND_DEVICE chose. It outlives a kb_set_default_queue().
  Ref<cl_command_queue> queue;
  cl_context queue_context = nullptr;

  cl_context context_for(cl_device_id device) {
    if (const auto found = contexts.find(device); found != contexts.end())
      return found->second.get();
    note_context(device);
    const auto platform = info<cl_platform_id>(device, CL_DEVICE_PLATFORM);
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
    auto made =
        create("clCreateContext", clCreateContext, properties, 1, &device, nullptr, nullptr);
    return contexts.emplace(device, std::move(made)).first->second.get();
  }
};

struct ReleaseWatchers : std::vector<void (*)(const kb_module *, cl_context)> {};

cl_device_id device_from_environment() {
  const char *selector = os::variable("KERNELBIND_DEVICE");
  try {
    return find_device(selector ? selector : "");
  } catch (const Error &error) {
    if (selector && *selector &&
        (error.status() == CL_DEVICE_NOT_FOUND || error.status() == CL_DEVICE_NOT_AVAILABLE))
      throw error.about("KERNELBIND_DEVICE");
    throw;
  }
}

/// Moves the queues that match out of the registry, so that they are released outside its lock.
std::vector<std::shared_ptr<Queue>> retire_queues(Registry &registry, auto matches) {
  std::vector<std::shared_ptr<Queue>> retired;
  for (const auto &[handle, queue] : registry.queues)
    if (matches(*queue))
      retired.push_back(queue);
  for (const std::shared_ptr<Queue> &queue : retired) {
    queue->retired = true;
    registry.queues.erase(queue->handle());
  }
  return retired;
}

void release_dependants(cl_context retired) {
  hooks.print_bad_accesses(retired);
  hooks.release_traced_events(retired);
  hooks.release_builds(retired);
  hooks.drop_stale_launchers();
}

/// Lets go of queues that only the runtime still holds, so that making many costs no memory.
void sweep_queues(bool only_if_due) {
  Registry &registry = immortal<Registry>();
  std::vector<std::shared_ptr<Queue>> retired;
  {
    const std::lock_guard lock(registry.mutex);
    if (only_if_due && registry.queues.size() < registry.next_sweep)
      return;
    retired = retire_queues(registry, [&](const Queue &queue) {
      return &queue != registry.default_queue.get() &&
             info<cl_uint>(queue.handle(), CL_QUEUE_REFERENCE_COUNT) == 1;
    });
    registry.next_sweep = std::max(first_sweep, 2 * registry.queues.size());
  }
  hooks.drop_stale_launchers();
}

/// Lets go of the oldest contexts whose queues are all gone. A context's count of references cannot
/// tell whether the user still has it, as some drivers count its programs too.
void sweep_contexts() {
  Registry &registry = immortal<Registry>();
  if (const std::shared_lock lock(registry.mutex); registry.contexts.size() <= idle_contexts_kept)
    return;
  sweep_queues(false);
  std::vector<std::shared_ptr<Context>> idle;
  {
    const std::lock_guard lock(registry.mutex);
    auto unused = registry.contexts;
    for (const auto &[handle, queue] : registry.queues)
      unused.erase(queue->context().handle());
    for (const auto &[handle, context] : unused)
      idle.push_back(context);
    std::ranges::sort(idle, {}, &Context::serial);
    idle.resize(idle.size() - std::min(idle.size(), idle_contexts_kept));
    for (const std::shared_ptr<Context> &context : idle) {
      context->retired = true;
      registry.contexts.erase(context->handle());
    }
  }
  for (const std::shared_ptr<Context> &context : idle)
    release_dependants(context->handle());
}

std::shared_ptr<Queue> register_queue(cl_command_queue handle) {
  sweep_queues(true);
  Registry &registry = immortal<Registry>();
  const auto context = info<cl_context>(handle, CL_QUEUE_CONTEXT);
  for (;;) {
    const auto queue = std::make_shared<Queue>(handle, find_context(context));
    const std::lock_guard lock(registry.mutex);
    if (!queue->context().retired)
      return registry.queues.emplace(handle, queue).first->second;
  }
}

/// The caller holds the lock of OwnObjects, which keeps kb_release_context out.
std::shared_ptr<Queue> exchange_default(std::shared_ptr<Queue> queue) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  if (registry.default_queue)
    registry.default_queue->is_default = false;
  if (queue)
    queue->is_default = true;
  return std::exchange(registry.default_queue, std::move(queue));
}

std::shared_ptr<Queue> make_default_queue() {
  OwnObjects &own = immortal<OwnObjects>();
  const std::lock_guard lock(own.mutex);
  if (auto queue = known_queue(nullptr))
    return queue;
  if (!own.queue) {
    cl_device_id device = device_from_environment();
    const bool had_context = own.contexts.contains(device);
    try {
      cl_context context = own.context_for(device);
      own.queue = create_queue(context, device, 0);
      own.queue_context = context;
    } catch (...) {
      if (!had_context)
        own.contexts.erase(device);
      throw;
    }
  }
  auto queue = known_queue(own.queue.get());
  if (!queue)
    queue = register_queue(own.queue.get());
  exchange_default(queue);
  return queue;
}

/// As find_queue(), for a caller that gives the queue no work.
std::shared_ptr<Queue> look_up_queue(cl_command_queue handle) {
  if (auto queue = known_queue(handle))
    return queue;
  return handle ? register_queue(handle) : make_default_queue();
}

std::vector<cl_device_id> devices_of(cl_context context) {
  return info<std::vector<cl_device_id>>(context, CL_CONTEXT_DEVICES);
}

/// The default context if it holds the device, else the runtime's own for it.
Ref<cl_context> context_holding(cl_device_id device) {
  if (const auto queue = known_queue(nullptr)) {
    cl_context context = queue->context().handle();
    if (queue->device().id == device || std::ranges::count(devices_of(context), device) > 0)
      return retain(context);
  }
  OwnObjects &own = immortal<OwnObjects>();
  const std::lock_guard lock(own.mutex);
  return retain(own.context_for(device));
}

void release_context(cl_context handle) {
  // Destroyed in reverse order, after the locks are gone: a release may run the user's callbacks.
  std::vector<Ref<cl_context>> own_contexts;
  Ref<cl_command_queue> own_queue;
  std::shared_ptr<Context> context;
  std::vector<std::shared_ptr<Queue>> queues;
  {
    OwnObjects &own = immortal<OwnObjects>();
    Registry &registry = immortal<Registry>();
    const std::lock_guard own_lock(own.mutex);
    const std::lock_guard lock(registry.mutex);
    queues = retire_queues(registry,
                           [&](const Queue &queue) { return queue.context().handle() == handle; });
    if (registry.default_queue && registry.default_queue->retired)
      registry.default_queue.reset();
    if (auto node = registry.contexts.extract(handle)) {
      context = std::move(node.mapped());
      context->retired = true;
    }
    if (own.queue_context == handle)
      own_queue = std::move(own.queue);
    for (auto &[device, own_context] : own.contexts)
      if (own_context.get() == handle)
        own_contexts.push_back(std::move(own_context));
    std::erase_if(own.contexts, [](const auto &entry) { return !entry.second; });
  }
  // The runtime forgets these queues, so exit will not wait for them. It waits now instead.
  for (const std::shared_ptr<Queue> &queue : queues)
    if (!is_lost_to_fork(queue->device()))
      clFinish(queue->handle());
  if (!queues.empty() && queues[0]->device().driver.frees_events_with_context)
    release_finished();
  release_dependants(handle);
}

} // namespace

bool is_debug_set() {
  const char *value = os::variable("KERNELBIND_DEBUG");
  return value && *value && std::string_view(value) != "0";
}

Queue::Queue(cl_command_queue handle, std::shared_ptr<Context> context)
    : context_(std::move(context)), handle_(retain(handle)),
      device_(describe_device(info<cl_device_id>(handle, CL_QUEUE_DEVICE))),
      properties_(info<cl_command_queue_properties>(handle, CL_QUEUE_PROPERTIES)) {
  note_queue(device_);
  allow_for_callbacks_of(device_.driver);
  if (is_debugged_)
    has_debugged_queues = true;
}

void Queue::flush() const {
  if (!device_.driver.flush_blocks)
    check(clFlush(handle()), "clFlush");
}

void flush_queue(cl_command_queue handle) {
  if (const auto queue = known_queue(handle))
    queue->flush();
  else if (!driver_of(info<cl_device_id>(handle, CL_QUEUE_DEVICE)).flush_blocks)
    check(clFlush(handle), "clFlush");
}

std::shared_ptr<Context> find_context(cl_context handle) {
  if (!handle)
    return look_up_queue(nullptr)->shared_context();
  Registry &registry = immortal<Registry>();
  {
    const std::shared_lock lock(registry.mutex);
    if (const auto found = registry.contexts.find(handle); found != registry.contexts.end())
      return found->second;
  }
  sweep_contexts();
  const auto context = std::make_shared<Context>(handle);
  protect_exit();
  const std::lock_guard lock(registry.mutex);
  context->serial = ++registry.contexts_seen;
  return registry.contexts.emplace(handle, context).first->second;
}

std::shared_ptr<Queue> known_queue(cl_command_queue handle) {
  Registry &registry = immortal<Registry>();
  const std::shared_lock lock(registry.mutex);
  if (!handle)
    return registry.default_queue;
  const auto found = registry.queues.find(handle);
  return found == registry.queues.end() ? nullptr : found->second;
}

std::shared_ptr<Queue> find_queue(cl_command_queue handle) {
  auto queue = look_up_queue(handle);
  refuse_after_fork(queue->device());
  return queue;
}

std::vector<std::shared_ptr<Queue>> known_queues() {
  Registry &registry = immortal<Registry>();
  const std::shared_lock lock(registry.mutex);
  std::vector<std::shared_ptr<Queue>> queues;
  for (const auto &[handle, queue] : registry.queues)
    queues.push_back(queue);
  return queues;
}

void announce_release(const kb_module *module, cl_context context) {
  if (has_exit_begun())
    return;
  const ReleaseWatchers watchers = *Locked<ReleaseWatchers>();
  for (const auto released : watchers)
    released(module, context);
}

Ref<cl_command_queue> create_queue(cl_context context, cl_device_id device,
                                   cl_command_queue_properties properties) {
  // Deprecated since 2.0, but every version has it, and its successor is not in 1.2.
  return create("clCreateCommandQueue", clCreateCommandQueue, context, device,
                properties | hooks.queue_properties());
}

} // namespace kernelbind

using namespace kernelbind;

cl_device_id kb_default_device() {
  return guard_pointer(__func__, [] { return look_up_queue(nullptr)->device().id; });
}

cl_context kb_default_context() {
  return guard_pointer(__func__, [] { return look_up_queue(nullptr)->context().handle(); });
}

cl_command_queue kb_default_queue() {
  return guard_pointer(__func__, [] { return look_up_queue(nullptr)->handle(); });
}

cl_int kb_set_default_queue(cl_command_queue queue) {
  return guard(__func__, [&] {
    {
      const std::lock_guard lock(immortal<OwnObjects>().mutex);
      exchange_default(queue ? look_up_queue(queue) : nullptr);
    }
    hooks.drop_stale_launchers();
  });
}

cl_int kb_create_queue(cl_context context, cl_device_id device,
                       cl_command_queue_properties properties, cl_command_queue *queue) {
  return guard(__func__, [&] {
    require(queue, "queue");
    *queue = nullptr;
    if (!device)
      device = context ? devices_of(context).at(0) : look_up_queue(nullptr)->device().id;
    const Ref<cl_context> held = context ? retain(context) : context_holding(device);
    *queue = create_queue(held.get(), device, properties).detach();
  });
}

cl_int kb_flush(cl_command_queue queue) {
  return guard(__func__, [&] { flush_queue(queue ? queue : look_up_queue(nullptr)->handle()); });
}

cl_int kb_finish(cl_command_queue queue) {
  return guard(__func__, [&] {
    cl_command_queue handle = queue ? queue : look_up_queue(nullptr)->handle();
    refuse_after_fork(handle);
    check(clFinish(handle), "clFinish");
    hooks.throw_bad_accesses(handle, {});
  });
}

cl_int kb_release_context(cl_context context) {
  return guard(__func__, [&] {
    require(context, "context", CL_INVALID_CONTEXT);
    release_context(context);
    announce_release(nullptr, context);
  });
}

cl_int kb_watch_releases(void (*released)(const kb_module *module, cl_context context)) {
  return guard(__func__, [&] {
    if (!released)
      fail(CL_INVALID_VALUE, "the function is null");
    Locked<ReleaseWatchers>()->push_back(released);
  });
}
