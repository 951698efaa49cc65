#include "core/launch/launch.hpp"

#include "core/device/fork.hpp"
#include "core/launch/checked.hpp"
#include "core/launch/thread_launchers.hpp"
#include "core/launch/uses.hpp"
#include "core/program/module.hpp"

#include <algorithm>

namespace kernelbind {
namespace {

std::optional<Submission> enqueue(const kb_kernel &kernel, const kb_launch &how,
                                  const kb_arg *args) {
  if (how.options)
    how.options->use();
  ThreadLaunchers &launchers = ThreadLaunchers::for_this_thread();
  if (const std::unique_lock lock(launchers, std::try_to_lock); lock)
    if (Launcher *launcher = launchers.find(&kernel, how.queue, key_of(how.options)))
      return launcher->enqueue(how, args);

  // Made without the lock, so that other threads can drop stale launchers during a build.
  auto entry = std::make_unique<ThreadLaunchers::Entry>(kernel, how.queue, how.options);
  Launcher &launcher = entry->launcher;
  const std::unique_lock lock(launchers, std::try_to_lock);
  // The first search may have met another thread's sweep, and so missed a launcher that is there.
  if (lock && !launcher.is_stale() && !launchers.find(&kernel, how.queue, key_of(how.options)))
    launchers.add(std::move(entry));
  return launcher.enqueue(how, args);
}

[[gnu::noinline]] cl_int enqueue_general(const kb_kernel *kernel, const kb_launch *how,
                                         const kb_arg *args) noexcept {
  static constexpr kb_launch defaults{};
  return clear_event_on_failure(
      how, guard_kernel(kernel, [&] { launch(*kernel, how ? *how : defaults, args); }));
}

[[gnu::noinline]] cl_int unlock_and_enqueue(const kb_kernel *kernel, const kb_launch *how,
                                            const kb_arg *args) noexcept {
  ThreadLaunchers::current().unlock();
  return enqueue_general(kernel, how, args);
}

void check_packable(const kb_kernel &kernel) {
  if (kernel.parameter_count > KB_MAX_PACKED_ARGS)
    fail(CL_INVALID_KERNEL_ARGS, "its ", kernel.parameter_count,
         " arguments are too many for kb_enqueue_packed: use kb_enqueue");
  for (cl_uint index = 0; index < kernel.parameter_count; ++index)
    if (const kb_parameter &each = kernel.parameters[index];
        each.kind == KB_PARAMETER_VALUE && each.size > sizeof(kb_packed_arg::value))
      fail(CL_INVALID_ARG_SIZE, describe_argument(kernel, index),
           " is too large for kb_enqueue_packed: use kb_enqueue");
}

[[gnu::noinline]] cl_int enqueue_unpacked(const kb_kernel *kernel, cl_command_queue queue,
                                          const kb_range *sizes, const kb_packed_arg *packed,
                                          cl_event *event) noexcept {
  kb_launch how{};
  how.queue = queue;
  how.global = sizes[0];
  how.local = sizes[1];
  how.event = event;
  if (const cl_int status = guard_kernel(kernel, [&] { check_packable(*kernel); }))
    return clear_event_on_failure(&how, status);
  UnpackedArgs args;
  return kb_enqueue(kernel, &how, unpack(*kernel, packed, args));
}

[[gnu::noinline]] cl_int unlock_and_unpack(const kb_kernel *kernel, cl_command_queue queue,
                                           const kb_range *sizes, const kb_packed_arg *packed,
                                           cl_event *event) noexcept {
  ThreadLaunchers::current().unlock();
  return enqueue_unpacked(kernel, queue, sizes, packed, event);
}

/// Returns the status that was last recorded.
[[gnu::noinline]] cl_int unlock_after_failure(cl_event *event) noexcept {
  const cl_int status = kb_last_status();
  ThreadLaunchers::current().unlock();
  if (event)
    *event = nullptr;
  return status;
}

template <bool has_bounds>
[[gnu::always_inline]] inline cl_int enqueue_and_unlock(const kb_launch &how, const kb_arg *args,
                                                        ThreadLaunchers &launchers,
                                                        Launcher &launcher) noexcept {
  try {
    launcher.enqueue_fast<has_bounds>(how, args);
    launchers.unlock();
    return CL_SUCCESS;
  } catch (...) {
    record_exception_about(launcher.kernel());
  }
  return unlock_after_failure(how.event);
}

/// Takes the fast path if the thread has a launcher, and the launch needs nothing else.
template <bool has_options>
[[gnu::noinline]] cl_int enqueue_known(const kb_kernel *kernel, const kb_launch *how,
                                       const kb_arg *args) noexcept {
  ThreadLaunchers &launchers = ThreadLaunchers::current();
  // A struct that was not initialised is refused before its pointer is followed.
  if ((has_options && (how->flags | how->reserved[0] | how->reserved[1]) != 0) ||
      !launchers.try_lock()) [[unlikely]]
    return enqueue_general(kernel, how, args);
  if (Launcher *const launcher = launchers.find(
          kernel, how->queue, has_options ? how->options->key() : nullptr)) [[likely]] {
    const uintptr_t extras = launcher->extras(*how);
    if (extras == 0 && Launcher::has_ordinary_sizes(*how)) [[likely]]
      return enqueue_and_unlock<false>(*how, args, launchers, *launcher);
    if (extras == Launcher::checks_bounds && launcher->has_bounds() &&
        Launcher::has_ordinary_sizes(*how)) [[likely]]
      return enqueue_and_unlock<true>(*how, args, launchers, *launcher);
  }
  return unlock_and_enqueue(kernel, how, args);
}

} // namespace

void check_members(const kb_kernel &kernel, const kb_launch &how) {
  if (std::ranges::any_of(how.reserved, std::identity()))
    fail(CL_INVALID_VALUE, "kb_launch.reserved must be zero: initialise the whole struct");
  if (how.flags & ~uintptr_t{KB_LAUNCH_ROUND_UP | KB_LAUNCH_UNCHECKED})
    fail(CL_INVALID_VALUE, "kb_launch.flags is ", how.flags,
         ", which has unknown bits: initialise the whole struct");
  if (!server_of(kernel))
    return;
  check_takes_options(kernel, how.options);
  if (how.flags & KB_LAUNCH_ROUND_UP)
    fail(CL_INVALID_VALUE, "the range of a built-in or a network cannot be rounded up");
}

void launch(const kb_kernel &kernel, const kb_launch &how, const kb_arg *args) {
  check_members(kernel, how);
  // Such a kernel may be freed at any time, so it gets no launcher of its own.
  if (const kb_option_set *own = options_of(kernel)) {
    std::optional<kb_option_set> both;
    kb_launch with_all = how;
    with_all.options = how.options ? &both.emplace(how.options, *own) : own;
    return launch(original_of(kernel), with_all, args);
  }
  if (kernel.parameter_count != 0)
    require(args, "the list of arguments");
  // A served kernel never has a launcher, so the fast path need not look for a server.
  if (const kb_server *server = server_of(kernel)) {
    // A server may call the driver itself, and so would not notice a fork.
    if (is_forked())
      refuse_after_fork(how.queue ? how.queue : find_queue(nullptr)->handle());
    if (has_debugged_queues.load(std::memory_order_relaxed))
      return debug::serve_checked(kernel, how, args);
    return check(server->enqueue(&kernel, &how, args));
  }
  if (&as_launched(kernel, how.options) != &kernel)
    return launch_checked(kernel, how, args, launch);
  // `event` may point into the wait list, so it is written last.
  if (std::optional<Submission> submission = enqueue(kernel, how, args))
    submission->finish();
}

} // namespace kernelbind

using namespace kernelbind;

cl_int kb_enqueue(const kb_kernel *kernel, const kb_launch *how, const kb_arg *args) {
  if (!how) [[unlikely]]
    return enqueue_general(kernel, how, args);
  if (how->options) [[unlikely]]
    return enqueue_known<true>(kernel, how, args);
  return enqueue_known<false>(kernel, how, args);
}

cl_int kb_enqueue_packed(const kb_kernel *kernel, cl_command_queue queue, const kb_range *sizes,
                         const kb_packed_arg *args, cl_event *event) {
  ThreadLaunchers &launchers = ThreadLaunchers::current();
  if (!launchers.try_lock()) [[unlikely]]
    return enqueue_unpacked(kernel, queue, sizes, args, event);
  Launcher *const launcher = launchers.find_packed(kernel, queue);
  if (!launcher) [[unlikely]]
    return unlock_and_unpack(kernel, queue, sizes, args, event);
  try {
    if (!launcher->enqueue_packed(sizes, args, event)) [[unlikely]]
      return unlock_and_unpack(launcher->kernel(), launcher->given_queue(), sizes, args, event);
    ThreadLaunchers::current().unlock();
    return CL_SUCCESS;
  } catch (...) {
    record_exception_about(launcher->kernel());
  }
  return unlock_after_failure(event);
}

cl_int kb_enqueue_named(const kb_kernel *kernel, const kb_launch *how, const kb_arg *args) {
  const cl_int status = guard_kernel(kernel, [&] {
    for (cl_uint index = 0; args && index < kernel->parameter_count; ++index)
      if (is_object(kernel->parameters[index]) && args[index].value &&
          !value_of<void *>(args[index]))
        fail_missing_argument(*kernel, index);
  });
  return status == CL_SUCCESS ? kb_enqueue(kernel, how, args) : clear_event_on_failure(how, status);
}

cl_int kb_enqueue_command(const kb_kernel *kernel, const kb_launch *how,
                          cl_int (*enqueue)(void *user, cl_uint wait_count, const cl_event *wait,
                                            cl_event *event),
                          void *user) {
  return guard_kernel(kernel, [&] {
    if (!how || !enqueue)
      fail(CL_INVALID_VALUE, "the launch or the function is null");
    submit(*find_queue(how->queue), ordering_of(*how),
           {.kind = trace::Kind::kernel,
            .name = kernel->wrapper_name,
            .module = kernel->module->name,
            .global = how->global,
            .local = how->local},
           [&](auto... rest) { check(enqueue(user, rest...), "enqueueing it"); });
  });
}
