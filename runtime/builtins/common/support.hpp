// What all of this library uses: its guard, a call's arguments, and the parts of a launch.
#pragma once

#include "formats/registry/directives.hpp"
#include "support/info.hpp"
#include "support/ref.hpp"

#include <functional>

namespace kernelbind::builtins {

/// "built-in 'NAME'" or "network 'FILE'".
std::string subject_of(const kb_kernel &kernel);

/// As guard(). Messages are about `kernel`, or about `function` if the kernel is null.
cl_int guard_served(const char *function, const kb_kernel *kernel, auto &&body) noexcept {
  return guard([&] { return kernel ? subject_of(*kernel) : function; },
               [&] {
                 try {
                   body();
                 } catch (const format::Error &error) {
                   fail(CL_INVALID_KERNEL_DEFINITION, error.what());
                 }
               });
}

/// The kernel's tables for `server`, or null if that is not what serves it.
inline const void *tables_for(const kb_server &server, const kb_kernel &kernel) {
  const auto *extension = static_cast<const kb_kernel_extension *>(kernel.extension);
  return extension && extension->server == &server ? extension->data : nullptr;
}

inline bool is_buffer(const kb_parameter &parameter) {
  return parameter.kind != KB_PARAMETER_VALUE;
}

inline bool is_written(const kb_parameter &parameter) {
  return parameter.declared_access & KB_ACCESS_WRITE;
}

inline cl_mem buffer_of(const kb_arg &arg) {
  cl_mem buffer = nullptr;
  std::memcpy(&buffer, arg.value, sizeof(cl_mem));
  return buffer;
}

/// For a buffer that is not a sub-buffer, the buffer itself and zero.
std::pair<cl_mem, size_t> parent_and_offset(cl_mem buffer);

/// Null if `bytes` is zero.
Ref<cl_mem> new_buffer(cl_command_queue queue, size_t bytes, const void *data = nullptr);

bool is_in_order(cl_command_queue queue);

/// False for a null event.
bool is_pending(const Ref<cl_event> &event) noexcept;

/// Throws for an offset, which no built-in or network takes, and for a malformed kb_launch.
void check_launch(const kb_launch &how);

using Enqueue = std::function<cl_int(cl_uint wait_count, const cl_event *wait, cl_event *event)>;

/// As kb_enqueue_command().
void submit(const kb_kernel &kernel, const kb_launch &how, Enqueue enqueue);

/// Blocks and hands out an event, as `how` asks, after a launch's commands have been enqueued.
/// `done` is the event of the last of them.
void finish_launch(const kb_launch &how, const Ref<cl_event> &done);

} // namespace kernelbind::builtins
