#include "builtins/support.hpp"

#include <kernelbind/device.h>
#include <kernelbind/layer.h>
#include <kernelbind/memory.h>
#include <kernelbind/network_abi.h>

#include <mutex>
#include <set>

namespace kernelbind::builtins {

namespace {

std::string subject_of(const kb_kernel &kernel) {
  if (tables_for(kb_network_server, kernel))
    return words("network '", kernel.module->programs[kernel.program].file, '\'');
  return words("built-in '", kernel.wrapper_name, '\'');
}

} // namespace

cl_int record_exception(const char *function, const kb_kernel *kernel) noexcept {
  const auto record = [&](cl_int status, const char *message) {
    const std::string subject = kernel ? subject_of(*kernel) : function;
    return kb_set_last_error(
        status, words(subject, ": ", message, " (", kb_status_name(status), ')').c_str());
  };
  try {
    try {
      throw;
    } catch (const Failure &failure) {
      return record(failure.status(), failure.what());
    } catch (const kb::error &error) {
      return kb_set_last_error(error.status(), error.what());
    } catch (const format::Error &error) {
      return record(CL_INVALID_KERNEL_DEFINITION, error.what());
    } catch (const std::runtime_error &error) {
      return record(CL_OUT_OF_RESOURCES, error.what());
    }
  } catch (const std::bad_alloc &) {
    return kb_set_last_error(CL_OUT_OF_HOST_MEMORY, nullptr);
  } catch (...) {
    return kb_set_last_error(CL_OUT_OF_RESOURCES, "a built-in met an unknown exception");
  }
}

const char *intern(const std::string &text) {
  struct Texts {
    std::mutex mutex;
    std::set<std::string> all;
  };
  Texts &texts = immortal<Texts>();
  const std::lock_guard lock(texts.mutex);
  return texts.all.insert(text).first->c_str();
}

std::pair<cl_mem, size_t> place_of(cl_mem buffer) {
  if (const auto parent = info<cl_mem>(clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT))
    return {parent, info<size_t>(clGetMemObjectInfo, buffer, CL_MEM_OFFSET)};
  return {buffer, 0};
}

bool is_in_order(cl_command_queue queue) {
  return !(info<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

Ref<cl_mem> new_buffer(cl_command_queue queue, size_t bytes, const void *data) {
  cl_mem buffer = nullptr;
  if (bytes != 0)
    check(kb_create_buffer(queue, 0, bytes, data, &buffer));
  return Ref<cl_mem>(buffer);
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
  cl_event event = done.handle();
  if (how.blocking) {
    // Intel's drivers call a command complete when one that it waited for has failed.
    check(kb_wait(&event, 1));
    check(kb_wait(how.wait, how.wait_count));
  }
  if (how.event)
    *how.event = kb::detail::retained(event);
}

} // namespace kernelbind::builtins
