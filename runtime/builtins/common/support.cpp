#include "builtins/common/support.hpp"

#include <kernelbind/memory.h>
#include <kernelbind/network_abi.h>

#include <algorithm>
#include <span>

namespace kernelbind::builtins {

std::string subject_of(const kb_kernel &kernel) {
  if (tables_for(kb_network_server, kernel))
    return concat("network '", kernel.module->programs[kernel.program].file, '\'');
  return concat("built-in '", kernel.wrapper_name, '\'');
}

std::pair<cl_mem, size_t> parent_and_offset(cl_mem buffer) {
  if (const auto parent = info<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT))
    return {parent, info<size_t>(buffer, CL_MEM_OFFSET)};
  return {buffer, 0};
}

bool is_in_order(cl_command_queue queue) {
  return !(info<cl_command_queue_properties>(queue, CL_QUEUE_PROPERTIES) &
           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

bool is_pending(const Ref<cl_event> &event) noexcept {
  cl_int status = CL_COMPLETE;
  if (event)
    clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status > CL_COMPLETE;
}

Ref<cl_mem> new_buffer(cl_command_queue queue, size_t bytes, const void *data) {
  Ref<cl_mem> buffer;
  if (bytes != 0)
    check(kb_create_buffer(queue, 0, bytes, data, buffer.out()));
  return buffer;
}

void check_launch(const kb_launch &how) {
  if (std::ranges::any_of(how.reserved, std::identity()))
    fail(CL_INVALID_VALUE, "kb_launch.reserved must be zero: initialise the whole struct");
  if (std::ranges::any_of(std::span(how.offset.size, std::min(how.offset.dimensions, 3U)),
                          std::identity()))
    fail(CL_INVALID_GLOBAL_OFFSET, "it takes no offset: use a sub-buffer");
  if (how.wait_count != 0 && !how.wait)
    fail(CL_INVALID_EVENT_WAIT_LIST, "the list of events is null");
}

void submit(const kb_kernel &kernel, const kb_launch &how, Enqueue enqueue) {
  check(kb_enqueue_command(
      &kernel, &how,
      [](void *user, cl_uint count, const cl_event *wait, cl_event *event) {
        return (*static_cast<Enqueue *>(user))(count, wait, event);
      },
      &enqueue));
}

void finish_launch(const kb_launch &how, const Ref<cl_event> &done) {
  cl_event event = done.get();
  if (how.blocking) {
    // Intel's drivers call a command complete when one that it waited for has failed.
    check(kb_wait(&event, 1));
    check(kb_wait(how.wait, how.wait_count));
  }
  if (how.event)
    *how.event = retain(event).detach();
}

} // namespace kernelbind::builtins
