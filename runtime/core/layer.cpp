#include "core/layer.hpp"

#include "core/device/exit.hpp"
#include "core/launch/submit.hpp"
#include "core/program/build.hpp"
#include "support/immortal.hpp"

#include <algorithm>

namespace kernelbind {
namespace {

struct Watchers {
  std::mutex mutex;
  std::vector<void (*)(const kb_module *, cl_context)> functions;
};

} // namespace

bool is_served(const kb_module &module, uint32_t program) {
  return std::ranges::any_of(
      std::span(module.kernels, module.kernel_count),
      [&](const kb_kernel &kernel) { return kernel.program == program && server_of(kernel); });
}

void announce_release(const kb_module *module, cl_context context) {
  if (has_exit_begun())
    return;
  Watchers &watchers = immortal<Watchers>();
  std::unique_lock lock(watchers.mutex);
  const auto functions = watchers.functions;
  lock.unlock();
  for (const auto released : functions)
    released(module, context);
}

} // namespace kernelbind

using namespace kernelbind;

cl_int kb_watch_releases(void (*released)(const kb_module *module, cl_context context)) {
  return guard(__func__, [&] {
    if (!released)
      fail(CL_INVALID_VALUE, "the function is null");
    Watchers &watchers = immortal<Watchers>();
    const std::lock_guard lock(watchers.mutex);
    watchers.functions.push_back(released);
  });
}

cl_int kb_enqueue_command(const kb_kernel *kernel, const kb_launch *how,
                          cl_int (*enqueue)(void *user, cl_uint wait_count, const cl_event *wait,
                                            cl_event *event),
                          void *user) {
  return guard_kernel(kernel, [&] {
    if (!how || !enqueue)
      fail(CL_INVALID_VALUE, "the launch or the function is null");
    submit(*find_queue(how->queue),
           {how->wait, how->wait_count, how->event, how->blocking != CL_FALSE},
           {.kind = kernelbind::trace::Kind::kernel,
            .name = kernel->wrapper_name,
            .module = kernel->module->name,
            .global = how->global,
            .local = how->local},
           [&](cl_uint count, const cl_event *wait, cl_event *event) {
             check(enqueue(user, count, wait, event), "enqueueing it");
           });
  });
}
