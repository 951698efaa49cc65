// Rectangular parts of buffers.
#ifndef KERNELBIND_RECT_HPP
#define KERNELBIND_RECT_HPP

#include <kernelbind/detail/memory.hpp>

KB_BEGIN_NAMES
namespace kb {

template <class T>
class buffer;

/// A box of a buffer's elements, from buffer::rect(). It keeps the buffer alive. On the host the
/// elements are packed, unless a `host_region` places them in a grid of their own.
template <class T>
class rect : private detail::memory {
public:
  using value_type = std::remove_const_t<T>;

  std::size_t size() const { return region_.size(); }
  const kb::region &region() const noexcept { return region_; }

  /// The buffer that it is a part of, for its handle() and queue().
  const detail::memory &whole() const noexcept { return *this; }

  auto read(const transfer &how = {}) const {
    return detail::read_vector<value_type>(size(), [&](void *data) {
      submit(how).finish(kb_read_rect, handle(), &region_.raw(), sizeof(T), data,
                         size() * sizeof(T), nullptr);
    });
  }
  void read(detail::host_span<value_type> host, const transfer &how = {}) const {
    read_async({host.data, host.size}, finished(how));
  }
  void read(detail::host_span<value_type> host, const kb::region &host_region,
            const transfer &how = {}) const {
    read_async({host.data, host.size}, host_region, finished(how));
  }
  event read_async(detail::lasting_span<value_type> host, const transfer &how = {}) const {
    return start(kb_read_rect, host, nullptr, how);
  }
  event read_async(detail::lasting_span<value_type> host, const kb::region &host_region,
                   const transfer &how = {}) const {
    return start(kb_read_rect, host, &host_region.raw(), how);
  }

  void write(detail::host_span<const T> host, const transfer &how = {}) const {
    write_async({host.data, host.size}, finished(how));
  }
  void write(detail::host_span<const T> host, const kb::region &host_region,
             const transfer &how = {}) const {
    write_async({host.data, host.size}, host_region, finished(how));
  }
  event write_async(detail::lasting_span<const T> host, const transfer &how = {}) const {
    detail::check_writable<T>();
    return start(kb_write_rect, host, nullptr, how);
  }
  event write_async(detail::lasting_span<const T> host, const kb::region &host_region,
                    const transfer &how = {}) const {
    detail::check_writable<T>();
    return start(kb_write_rect, host, &host_region.raw(), how);
  }

  /// Copies to a box of the same size, in a buffer of any context.
  event copy_to(const rect<value_type> &to, const transfer &how = {}) const {
    return submit_copy(how, to).start(kb_copy_rect, handle(), &region_.raw(), to.handle(),
                                      &to.region_.raw(), sizeof(T));
  }

private:
  friend class buffer<T>;
  template <class>
  friend class rect;

  rect(const memory &whole, const kb::region &part) : memory(whole), region_(part) {}

  static transfer finished(transfer how) { return std::move(how).blocking().no_event(); }

  template <class Function, class Span>
  event start(Function function, Span host, const kb_region *host_region,
              const transfer &how) const {
    return submit(how).start(function, handle(), &region_.raw(), sizeof(T), host.data, host.bytes(),
                             host_region);
  }

  kb::region region_;
};

} // namespace kb
KB_END_NAMES

#endif
