// The process's services, and the public functions that reach them.
#include "builtins/frozen.hpp"
#include "builtins/network.hpp"
#include "builtins/per_device.hpp"
#include "builtins/service.hpp"

#include <kernelbind/device.h>

#include <algorithm>

namespace kernelbind::builtins {
namespace {

thread_local const char *last_implementation = "";

void release(const kb_module *module, cl_context context) {
  release_networks(module, context);
  release_streams(module, context);
  thaw_context(context);
  PerDevice<Service>::release(module, context);
}

cl_int enqueue(const kb_kernel *kernel, const kb_launch *how, const kb_arg *args) {
  return guard(__func__, kernel, [&] {
    collect_frozen();
    kb_launch on_queue = *how;
    on_queue.queue = resolved(how->queue);
    if (const char *name = find_service(kernel, on_queue.queue)->enqueue(on_queue, args))
      last_implementation = name;
  });
}

cl_int build(const kb_kernel *kernel, cl_command_queue queue) {
  return guard(__func__, kernel, [&] { find_service(kernel, queue)->build(queue); });
}

} // namespace

void watch_releases() {
  static std::once_flag once;
  std::call_once(once, [] { check(kb_watch_releases(release)); });
}

void note_implementation(const char *name) { last_implementation = name; }

cl_command_queue resolved(cl_command_queue queue) {
  return queue ? queue : kb::detail::check_result(kb_default_queue());
}

std::shared_ptr<Service> find_service(const kb_kernel *kernel, cl_command_queue queue) {
  return PerDevice<Service>::find(kernel, resolved(queue));
}

} // namespace kernelbind::builtins

using namespace kernelbind::builtins;

const kb_server kb_builtin_server = {enqueue, build, {}};

cl_int kb_list_implementations(const kb_kernel *kernel, cl_command_queue queue,
                               kb_implementation *implementations, size_t capacity, size_t *count) {
  return guard(__func__, kernel, [&] {
    require(count, "the place for the count");
    if (capacity != 0)
      require(implementations, "the place for the implementations");
    const std::vector<kb_implementation> list = find_service(kernel, queue)->list();
    std::copy_n(list.begin(), std::min(capacity, list.size()), implementations);
    *count = list.size();
  });
}

cl_int kb_choose_implementation(const kb_kernel *kernel, cl_command_queue queue,
                                const char *choice) {
  return guard(__func__, kernel,
               [&] { find_service(kernel, queue)->choose(choice ? choice : ""); });
}

const char *kb_last_implementation() { return last_implementation; }
