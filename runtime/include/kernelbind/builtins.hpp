// Built-in kernels in C++. <kernelbind/builtins.h> says what each function does.
#ifndef KERNELBIND_BUILTINS_HPP
#define KERNELBIND_BUILTINS_HPP

#include <kernelbind/builtins.h>
#include <kernelbind/detail/handle.hpp>

#include <cerrno>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace kb {

using implementation = kb_implementation;
using stream_state = kb_stream_state;

inline std::vector<implementation> implementations(detail::any<const kb_kernel *> kernel,
                                                   detail::any<cl_command_queue> queue = nullptr) {
  std::size_t count = 0;
  detail::check(kb_list_implementations(kernel.raw, queue.raw, nullptr, 0, &count));
  std::vector<implementation> list(count);
  detail::check(kb_list_implementations(kernel.raw, queue.raw, list.data(), count, &count));
  return list;
}

/// An empty `choice` goes back to the default.
inline void choose_implementation(detail::any<const kb_kernel *> kernel, const std::string &choice,
                                  detail::any<cl_command_queue> queue = nullptr) {
  detail::check(kb_choose_implementation(kernel.raw, queue.raw, choice.c_str()));
}

inline std::string last_implementation() { return kb_last_implementation(); }

inline void freeze(detail::any<cl_mem> buffer) { detail::check(kb_freeze_buffer(buffer.raw)); }
inline void thaw(detail::any<cl_mem> buffer) { detail::check(kb_thaw_buffer(buffer.raw)); }

/// What a stream's input does when it ends.
enum class stream_end : cl_uint { fail = 0, pad = KB_STREAM_PAD };

/// Keeps a file, a descriptor or a function attached to a stream entry, for one queue or for all.
class stream {
public:
  /// Returns how many bytes it moved, at most `size`, and 0 at the end. An exception is a failure.
  using function = std::function<std::size_t(void *data, std::size_t size)>;

  stream(detail::any<const kb_kernel *> kernel, const std::string &path,
         stream_end end = stream_end::fail, detail::any<cl_command_queue> queue = nullptr)
      : kernel_(kernel.raw), queue_(queue.raw) {
    detail::check(kb_attach_file(kernel.raw, queue_, path.c_str(), static_cast<cl_uint>(end)));
  }

  stream(detail::any<const kb_kernel *> kernel, int descriptor, stream_end end = stream_end::fail,
         detail::any<cl_command_queue> queue = nullptr)
      : kernel_(kernel.raw), queue_(queue.raw) {
    detail::check(kb_attach_descriptor(kernel.raw, queue_, descriptor, static_cast<cl_uint>(end)));
  }

  stream(detail::any<const kb_kernel *> kernel, function move, stream_end end = stream_end::fail,
         detail::any<cl_command_queue> queue = nullptr)
      : kernel_(kernel.raw), queue_(queue.raw), move_(std::make_unique<function>(std::move(move))) {
    detail::check(
        kb_attach_callback(kernel.raw, queue_, call, move_.get(), static_cast<cl_uint>(end)));
  }

  stream(stream &&) noexcept = default;

  /// Waits for the stream's launches. Only close() reports their failure.
  ~stream() {
    if (kernel_.value)
      kb_detach_stream(kernel_.value, queue_);
  }

  void close() {
    if (kernel_.value)
      detail::check(kb_detach_stream(std::exchange(kernel_.value, nullptr), queue_));
  }

  stream_state state() const {
    stream_state now{};
    detail::check(kb_get_stream_state(kernel_.value, queue_, &now));
    return now;
  }

private:
  static std::ptrdiff_t call(void *user, void *data, std::size_t size) noexcept {
    try {
      return static_cast<std::ptrdiff_t>((*static_cast<function *>(user))(data, size));
    } catch (...) {
      return -EIO;
    }
  }

  detail::reset_on_move<const kb_kernel *> kernel_;
  cl_command_queue queue_;
  std::unique_ptr<function> move_;
};

} // namespace kb

#endif
