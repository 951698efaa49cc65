// How a transfer is queued, and which part of a grid it moves.
#ifndef KERNELBIND_TRANSFER_HPP
#define KERNELBIND_TRANSFER_HPP

#include <kernelbind/detail/command.hpp>
#include <kernelbind/detail/sizes.hpp>
#include <kernelbind/memory.h>

KB_BEGIN_NAMES
namespace kb {

/// How a buffer's reads and writes reach host memory.
enum class route : cl_uint {
  automatic =
      KB_ROUTE_AUTOMATIC,   ///< Staged where that is faster: large transfers of a discrete GPU.
  direct = KB_ROUTE_DIRECT, ///< One OpenCL command. For memory that you pinned yourself.
  staged = KB_ROUTE_STAGED  ///< In chunks, through the runtime's pinned memory.
};

/// Tunes later staged transfers: the bytes of a chunk, and how many threads copy chunks. Zero is
/// the default.
inline void set_staging(detail::count chunk_size, cl_uint threads) {
  detail::check(kb_set_staging(chunk_size.value, threads));
}

/// kb::transfer().on(queue).after(done), or just a queue.
///
/// Without a queue, it uses the one that the memory was made for, or else the default queue.
class transfer : public detail::command<transfer> {
public:
  transfer() noexcept {}
  template <class Queue, detail::require<detail::holds<Queue, cl_command_queue>::value> = 0>
  transfer(const Queue &target) : command(target) {}

  transfer &via(route chosen) & {
    route_ = chosen;
    return *this;
  }
  transfer via(route chosen) && { return std::move(via(chosen)); }

  /// The C form, with a null `event`. It points into this object.
  kb_transfer raw() const noexcept {
    kb_transfer how{};
    describe(how);
    how.route = static_cast<cl_uint>(route_);
    return how;
  }

private:
  route route_ = route::automatic;
};

/// A box in a grid of elements or pixels, where x varies fastest:
/// kb::region(w, h).at(x, y).in(grid_w, grid_h)
class region {
  using count = detail::count;

public:
  explicit region(count x) { raw_.size = detail::range_of(x); }
  explicit region(count x, count y) { raw_.size = detail::range_of(x, y); }
  explicit region(count x, count y, count z) { raw_.size = detail::range_of(x, y, z); }
  explicit region(const kb_region &raw) : raw_(raw) {}

  /// Where it begins. Default: at the first element.
  template <class... Offsets>
  region &at(const Offsets &...offsets) & {
    raw_.origin = detail::range_of(offsets...);
    return *this;
  }
  template <class... Offsets>
  region at(const Offsets &...offsets) && {
    return at(offsets...);
  }

  /// The size of the whole grid. Default: the region's. An image knows its own.
  template <class... Sizes>
  region &in(const Sizes &...sizes) & {
    raw_.grid = detail::range_of(sizes...);
    return *this;
  }
  template <class... Sizes>
  region in(const Sizes &...sizes) && {
    return in(sizes...);
  }

  /// How many elements it has.
  std::size_t size() const { return detail::volume(raw_.size); }

  const kb_region &raw() const noexcept { return raw_; }

private:
  kb_region raw_{};
};

namespace detail {

/// One call of a C transfer function. `home` is the queue that the memory was made for.
class submission {
public:
  submission(const transfer &how, const queue_ref &home)
      : raw_(how.raw()), wants_event_(how.wants_event()) {
    if (!raw_.queue)
      raw_.queue = home.handle();
  }

  /// For a copy. It takes its place in the queues of both sides, unless `how` names a queue: then
  /// only a side of another context adds its own.
  submission(const transfer &how, cl_mem from, const queue_ref &from_home, cl_mem to,
             const queue_ref &to_home)
      : raw_(how.raw()), wants_event_(how.wants_event()) {
    if (!raw_.queue) {
      raw_.queue = or_default(to_home);
      raw_.other_queue = or_default(from_home);
    } else if (from && to && context_of(from) != context_of(to)) {
      const bool at_source =
          context_of(from) == info<cl_context>(clGetCommandQueueInfo, raw_.queue, CL_QUEUE_CONTEXT);
      raw_.other_queue = (at_source ? to_home : from_home).handle();
    }
  }

  template <class Function, class... Arguments>
  event start(Function function, Arguments... rest) {
    cl_event done = nullptr;
    kb_transfer raw = raw_;
    raw.event = wants_event_ ? &done : nullptr;
    check(function(&raw, rest...));
    return event::adopt(done);
  }

  template <class Function, class... Arguments>
  void finish(Function function, Arguments... rest) {
    raw_.blocking = CL_TRUE;
    check(function(&raw_, rest...));
  }

  cl_command_queue queue() const noexcept { return raw_.queue; }

private:
  static cl_context context_of(cl_mem memory) {
    return info<cl_context>(clGetMemObjectInfo, memory, CL_MEM_CONTEXT);
  }

  static cl_command_queue or_default(const queue_ref &home) {
    return home.handle() ? home.handle() : check_result(kb_default_queue());
  }

  kb_transfer raw_;
  bool wants_event_;
};

} // namespace detail
} // namespace kb
KB_END_NAMES

#endif
