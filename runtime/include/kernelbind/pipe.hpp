// Pipes, which carry packets from one kernel to another.
#ifndef KERNELBIND_PIPE_HPP
#define KERNELBIND_PIPE_HPP

#include <kernelbind/detail/memory.hpp>

KB_BEGIN_NAMES
namespace kb {

/// Copies share it. The host can neither read nor write it.
template <class T>
class pipe : public detail::borrowable {
public:
  using value_type = T;

  pipe() = default;

  /// Makes a pipe with room for `packets`, in the context of the queue `home`.
  explicit pipe(detail::count packets, detail::any<cl_command_queue> home = {}) {
    detail::check_element<T>();
    hold(detail::create<cl_mem>(kb_create_pipe, home.raw, sizeof(T), packets.value), true);
  }

  /// Shares a cl_mem, a cl::Pipe or a Boost.Compute pipe. On Intel's CPU runtime yours must outlive
  /// this one: see kb_can_retain().
  static pipe borrow(detail::any<cl_mem> other) {
    pipe shared;
    if (!other.raw)
      return shared;
    detail::check_borrowed(other.raw, detail::pipe_object_type);
    std::size_t packet_size = 0;
    detail::check(kb_get_pipe_size(other.raw, &packet_size, nullptr));
    if (packet_size != sizeof(T))
      detail::fail(CL_INVALID_MEM_OBJECT, "cannot borrow a pipe with packets of " +
                                              std::to_string(packet_size) +
                                              " bytes for a type of " + std::to_string(sizeof(T)));
    const bool owned = detail::can_retain(other.raw);
    shared.hold(owned ? detail::retained(other.raw) : other.raw, owned);
    return shared;
  }

  /// Null when empty.
  cl_mem handle() const noexcept { return handle_.value; }
  explicit operator bool() const noexcept { return handle() != nullptr; }

  /// A number that only copies of this object share, or 0 when empty.
  std::uint64_t identity() const noexcept { return identity_.value; }

  /// How many packets it has room for.
  std::size_t capacity() const {
    std::size_t packets = 0;
    detail::check(kb_get_pipe_size(handle(), nullptr, &packets));
    return packets;
  }

  friend bool operator==(const pipe &a, const pipe &b) { return a.handle() == b.handle(); }
  friend bool operator!=(const pipe &a, const pipe &b) { return a.handle() != b.handle(); }

private:
  /// All copies share one reference, as some drivers free a pipe at its first release.
  void hold(cl_mem raw, bool owned) {
    if (owned)
      owner_ = detail::share::of([raw] { detail::release(raw); });
    handle_ = raw;
    identity_ = kb_new_identity();
  }

  detail::share owner_;
  detail::reset_on_move<cl_mem> handle_;
  detail::reset_on_move<std::uint64_t> identity_;
};

} // namespace kb
KB_END_NAMES

#endif
