// How a kernel is launched: the first argument of every kernel object.
#ifndef KERNELBIND_LAUNCH_HPP
#define KERNELBIND_LAUNCH_HPP

#include <kernelbind/detail/command.hpp>
#include <kernelbind/detail/sizes.hpp>
#include <kernelbind/launch.h>

#include <cstring>
#include <vector>

namespace kb {

/// kb::launch(w, h).local(16, 16).on(queue).after(done)
///
/// It keeps its queue and events alive, so it may be stored and used many times.
class launch : public detail::command<launch> {
  using count = detail::count;

public:
  /// For a single-work-item kernel.
  launch() noexcept {}
  explicit launch(count x) : global_(detail::range_of(x)) {}
  launch(count x, count y) : global_(detail::range_of(x, y)) {}
  launch(count x, count y, count z) : global_(detail::range_of(x, y, z)) {}
  explicit launch(const kb_range &global) noexcept : global_(global) {}

  /// The size of a work-group, in one to three numbers or a kb_range. Default: the kernel's
  /// required size, else the driver's choice.
  template <class... Sizes>
  launch &local(const Sizes &...sizes) & {
    local_ = detail::range_of(sizes...);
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

  /// The C form, with a null `event`. It points into this object.
  kb_launch raw() const noexcept {
    kb_launch how;
    describe(how);
    how.global = global_;
    how.local = local_;
    how.offset = offset_;
    how.event = nullptr;
    how.indirect = indirect_.data();
    how.indirect_count = static_cast<cl_uint>(indirect_.size());
    std::memcpy(how.reserved, reserved_, sizeof reserved_);
    return how;
  }

private:
  void add_indirect(const void *pointer) {
    if (pointer)
      indirect_.push_back(const_cast<void *>(pointer));
  }

  kb_range global_{}, local_{}, offset_{};
  std::vector<void *> indirect_;
  // The tasks library takes this class, so it cannot grow when kb_launch gains a member.
  std::uintptr_t reserved_[4] = {};
};

} // namespace kb

#endif
