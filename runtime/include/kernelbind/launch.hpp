// How a kernel is launched: the first argument of every kernel object.
#ifndef KERNELBIND_LAUNCH_HPP
#define KERNELBIND_LAUNCH_HPP

#include <kernelbind/detail/command.hpp>
#include <kernelbind/detail/sizes.hpp>
#include <kernelbind/launch.h>
#include <kernelbind/options.hpp>

#include <cstring>
#include <vector>

KB_BEGIN_NAMES
namespace kb {
namespace detail {
struct packed_launch;
}

/// kb::launch(w, h).local(16, 16).on(queue).after(done)
///
/// It keeps its queue, events and options alive, so it may be stored and used many times.
class launch : public detail::command<launch> {
  using count = detail::count;

public:
  /// For a single-work-item kernel.
  launch() noexcept {}
  explicit launch(count x) : launch(detail::range_of(x)) {}
  launch(count x, count y) : launch(detail::range_of(x, y)) {}
  launch(count x, count y, count z) : launch(detail::range_of(x, y, z)) {}
  explicit launch(const kb_range &global) noexcept : sizes_{global, {}} {}

  /// The size of a work-group, in one to three numbers or a kb_range. Default: the kernel's
  /// required size, else the driver's choice.
  template <class... Sizes>
  launch &local(const Sizes &...sizes) & {
    sizes_[1] = detail::range_of(sizes...);
    return *this;
  }
  template <class... Sizes>
  launch local(const Sizes &...sizes) && {
    return std::move(local(sizes...));
  }

  /// The first global id, in one to three numbers or a kb_range.
  template <class... Offsets>
  launch &offset(const Offsets &...offsets) & {
    offset_ = detail::range_of(offsets...);
    return *this;
  }
  template <class... Offsets>
  launch offset(const Offsets &...offsets) && {
    return std::move(offset(offsets...));
  }

  /// Lists more shared virtual memory that the kernel reaches through pointers stored in memory:
  /// each a kb::svm, a kb::svm_ptr or a pointer. The memory must outlive the launches.
  template <class... Memory>
  launch &indirect(const Memory &...memory) & {
    (add_indirect(detail::find_handle(memory, detail::rank<3>())), ...);
    return *this;
  }
  template <class... Memory>
  launch indirect(const Memory &...memory) && {
    return std::move(indirect(memory...));
  }

  /// Build options, in place of any given before. They follow the module's own.
  launch &options(const kb::options &value) & {
    options_ = value.raw();
    return *this;
  }
  launch options(const kb::options &value) && { return std::move(options(value)); }

  /// Rounds the global size up to a multiple of the local size, or else of the kernel's required
  /// size, if it has one. The kernel must then test its ids.
  launch &round_up(bool wanted = true) & { return set_flag(KB_LAUNCH_ROUND_UP, wanted); }
  launch round_up(bool wanted = true) && { return std::move(round_up(wanted)); }

  /// Skips the check of the buffers' sizes, and KERNELBIND_DEBUG's checks of order.
  launch &unchecked(bool wanted = true) & { return set_flag(KB_LAUNCH_UNCHECKED, wanted); }
  launch unchecked(bool wanted = true) && { return std::move(unchecked(wanted)); }

  /// The C form, with a null `event`. It points into this object.
  kb_launch raw() const noexcept {
    kb_launch how;
    describe(how);
    how.global = sizes_[0];
    how.local = sizes_[1];
    how.offset = offset_;
    how.event = nullptr;
    how.indirect = indirect_.data();
    how.indirect_count = static_cast<cl_uint>(indirect_.size());
    how.options = options_.handle();
    how.flags = flags_;
    std::memcpy(how.reserved, reserved_, sizeof reserved_);
    return how;
  }

private:
  friend struct detail::packed_launch;

  /// Whether it has more than a queue and sizes. With `|`, that takes one jump.
  bool has_extras() const noexcept {
    return (wait_count() | offset_.dimensions | flags_ |
            reinterpret_cast<std::uintptr_t>(indirect_.data()) |
            reinterpret_cast<std::uintptr_t>(options_.handle())) != 0;
  }

  void add_indirect(const void *pointer) {
    if (pointer)
      indirect_.push_back(const_cast<void *>(pointer));
  }

  launch &set_flag(std::uintptr_t flag, bool wanted) noexcept {
    flags_ = wanted ? flags_ | flag : flags_ & ~flag;
    return *this;
  }

  kb_range sizes_[2]{}; ///< global and local
  kb_range offset_{};
  std::vector<void *> indirect_;
  detail::object<const kb_option_set *> options_;
  std::uintptr_t flags_ = 0;
  // The tasks library takes this class, so it cannot grow when kb_launch gains a member.
  std::uintptr_t reserved_[2] = {};
};

} // namespace kb
KB_END_NAMES

#endif
