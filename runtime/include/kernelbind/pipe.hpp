// Pipes, which carry packets from one kernel to another.
#ifndef KERNELBIND_PIPE_HPP
#define KERNELBIND_PIPE_HPP

#include <kernelbind/detail/memory.hpp>

namespace kb {

/// Copies share it. The host can neither read nor write it.
template <class T>
class pipe : public detail::identified<cl_mem>, public detail::borrowable {
public:
  using value_type = T;

  pipe() = default;

  /// Makes a pipe with room for `packets`, in the context of the queue `home`.
  explicit pipe(detail::count packets, detail::any<cl_command_queue> home = {})
      : identified(detail::create<cl_mem>(kb_create_pipe, home.raw, sizeof(T), packets.value)) {
    detail::check_element<T>();
  }

  /// Shares a cl_mem, a cl::Pipe or a Boost.Compute pipe.
  static pipe borrow(detail::any<cl_mem> other) {
    pipe shared(identified(detail::retained_as(other.raw, detail::pipe_object_type)));
    std::size_t packet_size = sizeof(T);
    if (shared)
      detail::check(kb_get_pipe_size(other.raw, &packet_size, nullptr));
    if (packet_size != sizeof(T))
      detail::fail(CL_INVALID_MEM_OBJECT, "cannot borrow a pipe with packets of " +
                                              std::to_string(packet_size) +
                                              " bytes for a type of " + std::to_string(sizeof(T)));
    return shared;
  }

  /// How many packets it has room for.
  std::size_t capacity() const {
    std::size_t packets = 0;
    detail::check(kb_get_pipe_size(handle(), nullptr, &packets));
    return packets;
  }

private:
  explicit pipe(identified owned) : identified(std::move(owned)) {}
};

} // namespace kb

#endif
