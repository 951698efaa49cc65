// Device memory that the host uses in place.
#ifndef KERNELBIND_MAPPING_HPP
#define KERNELBIND_MAPPING_HPP

#include <kernelbind/transfer.hpp>

#include <cstring>
#include <new>

KB_BEGIN_NAMES
namespace kb {

enum class map_mode : cl_map_flags {
  read = CL_MAP_READ,                      ///< The elements are const.
  update = CL_MAP_READ | CL_MAP_WRITE,     ///< They may be read and written.
  discard = CL_MAP_WRITE_INVALIDATE_REGION ///< They start undefined, so write them all.
};

template <class T>
class pending_mapping;

namespace detail {

template <class T>
constexpr map_mode default_map_mode = std::is_const_v<T> ? map_mode::read : map_mode::update;

template <class T, map_mode Mode>
struct mapped_element {
  static_assert(Mode == map_mode::read || !std::is_const_v<T>, "const elements can only be read");
  using type = std::conditional_t<Mode == map_mode::read, const T, T>;
};

template <class T, map_mode Mode>
using mapped_t = typename mapped_element<T, Mode>::type;

/// What a mapping keeps alive: its queue, and a buffer or else shared virtual memory.
struct mapped_source {
  queue_ref queue;
  object<cl_mem> buffer;
  share svm;
};

/// A contiguous range, for a class that has data() and size().
template <class Self, class T>
class host_range {
public:
  using value_type = std::remove_const_t<T>;

  bool empty() const noexcept { return self().size() == 0; }
  T *begin() const noexcept { return self().data(); }
  T *end() const noexcept { return self().data() + self().size(); }
  T &operator[](std::size_t index) const noexcept { return self().data()[index]; }

private:
  const Self &self() const noexcept { return static_cast<const Self &>(*this); }
};

} // namespace detail

/// A range over mapped elements. It can be moved but not copied. Its destructor unmaps and waits;
/// until then no kernel may use the memory.
template <class T>
class mapping : public detail::host_range<mapping<T>, T> {
public:
  mapping() = default;
  mapping(mapping &&) noexcept = default;
  mapping &operator=(mapping other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~mapping() {
    try {
      unmap(transfer().blocking().no_event());
    } catch (const error &) {
      // Call unmap() to hear of a failure.
    }
  }

  T *data() const noexcept { return static_cast<T *>(aligned() ? aligned() : mapped()); }
  std::size_t size() const noexcept { return state_.size.value; }

  /// Unmaps now, without waiting, and leaves this empty.
  event unmap(const transfer &how = {}) {
    if (aligned()) {
      if constexpr (!std::is_const_v<T>)
        std::memcpy(mapped(), aligned(), size() * sizeof(T));
      ::operator delete(std::exchange(state_.aligned.value, nullptr), std::align_val_t(alignof(T)));
    }
    const state old = std::move(state_);
    if (!old.source.queue.handle())
      return {};
    const transfer ordered = transfer(how).after(old.ready);
    detail::submission call(ordered, old.source.queue);
    return old.source.svm
               ? call.start(kb_unmap_svm, old.mapped.value)
               : call.start(kb_unmap_buffer, old.source.buffer.handle(), old.mapped.value);
  }

private:
  friend class pending_mapping<T>;

  struct state {
    detail::mapped_source source;
    event ready;
    detail::reset_on_move<void *> mapped, aligned;
    detail::reset_on_move<std::size_t> size;
  };

  void *mapped() const noexcept { return state_.mapped.value; }
  void *aligned() const noexcept { return state_.aligned.value; }

  /// Drivers align a mapping less than some types need. The host then works on a copy.
  void align() {
    if (reinterpret_cast<std::uintptr_t>(mapped()) % alignof(T) == 0)
      return;
    state_.aligned = ::operator new(size() * sizeof(T), std::align_val_t(alignof(T)));
    std::memcpy(aligned(), mapped(), size() * sizeof(T));
  }

  state state_;
};

/// A mapping whose elements may not have arrived.
template <class T>
class pending_mapping {
public:
  /// Maps with `map(const kb_transfer *, void **mapped)`.
  template <class Map>
  pending_mapping(const transfer &how, detail::mapped_source source, std::size_t size, Map map) {
    auto &state = mapping_.state_;
    kb_transfer raw = how.raw();
    source.queue = raw.queue ? detail::queue_ref(raw.queue) : source.queue.resolved();
    raw.queue = source.queue.handle();
    cl_event done = nullptr;
    raw.event = &done;
    detail::check(map(&raw, &state.mapped.value));
    state.ready = event::adopt(done);
    state.source = std::move(source);
    state.size = size;
  }

  /// Finishes when the elements have arrived.
  event ready() const { return mapping_.state_.ready; }

  /// Waits, and hands the mapping over.
  mapping<T> get() {
    mapping_.state_.ready.wait();
    mapping_.align();
    return std::move(mapping_);
  }

private:
  mapping<T> mapping_;
};

} // namespace kb
KB_END_NAMES

#endif
