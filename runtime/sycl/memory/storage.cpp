#include "sycl/memory/storage.hpp"

#include <cstring>

namespace sycl::detail {

Storage::Storage(size_t bytes, size_t alignment, const void *initial, bool is_writable,
                 std::shared_ptr<const void> owner)
    : host_memory(bytes, initial != nullptr),
      initial_(static_cast<std::byte *>(const_cast<void *>(initial))), is_writable_(is_writable),
      owner_(std::move(owner)), alignment_{std::max<size_t>(alignment, 64)}, current_(initial_) {}

std::byte *Storage::own() {
  if (!own_)
    own_.reset(::operator new(size, alignment_),
               [alignment = alignment_](void *memory) { ::operator delete(memory, alignment); });
  return static_cast<std::byte *>(own_.get());
}

const std::byte *Storage::for_reading() {
  const std::byte *known = current_.load(std::memory_order_acquire);
  return known ? known : for_writing(false);
}

std::byte *Storage::for_writing(bool keeps_contents) {
  const std::lock_guard lock(mutex_);
  if (!is_fixed_ && (!initial_ || !is_writable_ || is_protected_)) {
    std::byte *memory = own();
    if (initial_ && keeps_contents)
      std::memcpy(memory, initial_, size);
    current_ = memory;
  }
  is_fixed_ = true;
  return current_;
}

std::byte *Storage::write_back_target() const {
  return is_writable_ && owner_.use_count() != 1 ? initial_ : nullptr;
}

bool Storage::prepare_for_exit() {
  const std::lock_guard lock(mutex_);
  if (will_be_needed_) {
    is_protected_ = true;
    is_fixed_ = is_fixed_ && current_ != initial_;
  }
  return will_be_needed_;
}

void Storage::set_fate(bool writes_back, bool has_other_target) {
  const std::lock_guard lock(mutex_);
  is_protected_ = !writes_back || has_other_target;
  will_be_needed_ = writes_back && (is_writable_ || has_other_target);
}

} // namespace sycl::detail
