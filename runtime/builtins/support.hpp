// Failures and references, as all of this library has them.
#pragma once

#include "builtins/format/text.hpp"

#include <kernelbind/detail/handle.hpp>
#include <kernelbind/layer.h>

#include <cstring>
#include <functional>

namespace kernelbind::builtins {

using format::words;
using kb::detail::check;
using kb::detail::info;
using kb::detail::text_info;

template <class Handle>
using Ref = kb::detail::object<Handle>;

template <class Handle>
Ref<Handle> retain(Handle handle) {
  return Ref<Handle>(kb::detail::retained(handle));
}

/// A failure that guard() gives a subject. A kb::error of the runtime's has one already.
struct Failure : kb::error {
  using kb::error::error;
};

[[noreturn, gnu::cold]] void fail(cl_int status, const auto &...parts) {
  throw Failure(status, words(parts...));
}

inline void check_call(cl_int status, const char *call) {
  if (status != CL_SUCCESS)
    fail(status, call, " failed");
}

inline void require(const void *pointer, const char *name) {
  if (!pointer)
    fail(CL_INVALID_VALUE, name, " is null");
}

/// Makes the exception being handled the last error. Its subject is `kernel`, else `function`.
cl_int record_exception(const char *function, const kb_kernel *kernel) noexcept;

cl_int guard(const char *function, const kb_kernel *kernel, auto &&body) noexcept {
  try {
    body();
    return CL_SUCCESS;
  } catch (...) {
    return record_exception(function, kernel);
  }
}

/// It is never destroyed, as drivers are not fit to be called at exit.
template <class State>
State &immortal() {
  static State *const state = new State;
  return *state;
}

/// A copy that is valid for good.
const char *intern(const std::string &text);

/// The kernel's tables for `server`, or null if that is not what serves it.
inline const void *tables_for(const kb_server &server, const kb_kernel &kernel) {
  const auto *extension = static_cast<const kb_kernel_extension *>(kernel.extension);
  return extension && extension->server == &server ? extension->data : nullptr;
}

inline bool is_buffer(const kb_parameter &parameter) {
  return parameter.kind != KB_PARAMETER_VALUE;
}

inline cl_mem buffer_of(const kb_arg &arg) {
  cl_mem buffer = nullptr;
  std::memcpy(&buffer, arg.value, sizeof(cl_mem));
  return buffer;
}

/// The buffer that `buffer` is a part of, or itself, and where it begins there.
std::pair<cl_mem, size_t> place_of(cl_mem buffer);

bool is_in_order(cl_command_queue queue);

Ref<cl_mem> new_buffer(cl_command_queue queue, size_t bytes, const void *data = nullptr);

using Enqueue = std::function<cl_int(cl_uint wait_count, const cl_event *wait, cl_event *event)>;

/// As kb_enqueue_command().
void submit(const kb_kernel &kernel, const kb_launch &how, Enqueue enqueue);

/// Ends a launch that was enqueued in parts, without blocking, and whose last event is `done`.
void finish_launch(const kb_launch &how, const Ref<cl_event> &done);

} // namespace kernelbind::builtins
