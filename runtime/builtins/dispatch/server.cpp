#include "builtins/dispatch/server.hpp"

#include "builtins/buffers/constants.hpp"
#include "builtins/common/kernel_objects.hpp"

#include <algorithm>

namespace kernelbind::builtins {
namespace {

thread_local const char *last_implementation = "";

cl_int enqueue(const kb_kernel *kernel, const kb_launch *how, const kb_arg *args) {
  return guard_served(__func__, kernel, [&] {
    collect_constants();
    kb_launch on_queue = *how;
    on_queue.queue = queue_or_default(how->queue);
    if (const char *name = find_service(kernel, on_queue.queue)->enqueue(on_queue, args))
      last_implementation = name;
  });
}

cl_int build(const kb_kernel *kernel, cl_command_queue queue) {
  return guard_served(__func__, kernel, [&] { find_service(kernel, queue)->build(queue); });
}

} // namespace

void note_implementation(const char *name) { last_implementation = name; }

std::shared_ptr<Service> find_service(const kb_kernel *kernel, cl_command_queue queue) {
  return per_device<Service>(kernel, queue_or_default(queue));
}

} // namespace kernelbind::builtins

using namespace kernelbind;
using namespace kernelbind::builtins;

const kb_server kb_builtin_server = {enqueue, build, {}};

cl_int kb_list_implementations(const kb_kernel *kernel, cl_command_queue queue,
                               kb_implementation *implementations, size_t capacity, size_t *count) {
  return guard_served(__func__, kernel, [&] {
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
  return guard_served(__func__, kernel,
                      [&] { find_service(kernel, queue)->choose(choice ? choice : ""); });
}

const char *kb_last_implementation() { return last_implementation; }
