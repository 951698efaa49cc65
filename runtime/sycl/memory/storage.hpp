// Where a buffer's elements are on the host.
#pragma once

#include "sycl/platform/site.hpp"

#include <atomic>

namespace sycl::detail {

/// The program's own memory serves until it must not be written. Memory of the layer's own is
/// allocated only when the contents come to the host.
class Storage final : public commands::host_memory {
public:
  Storage(size_t bytes, size_t alignment, const void *initial, bool is_writable,
          std::shared_ptr<const void> owner);

  const std::byte *for_reading() override;
  std::byte *for_writing(bool keeps_contents) override;

  bool prepare_for_exit() override;

  bool has_initial() const { return initial_; }
  /// The program's memory, if it may be written and anyone can still read it.
  std::byte *write_back_target() const;
  /// Says whether the contents will be written back, and if so whether to the initial memory.
  void set_fate(bool writes_back, bool has_other_target);
  void set_own(std::shared_ptr<void> memory) { own_ = std::move(memory); }

  /// Whether there has been an accessor that writes.
  std::atomic<bool> is_written = false;

private:
  std::byte *own();

  std::byte *const initial_;
  const bool is_writable_;
  const std::shared_ptr<const void> owner_;
  const std::align_val_t alignment_;

  std::mutex mutex_;
  std::shared_ptr<void> own_;
  std::atomic<std::byte *> current_;
  /// Once `current_` has been given out for writing, it stays.
  bool is_protected_ = false, is_fixed_ = false;
  bool will_be_needed_ = is_writable_;
};

} // namespace sycl::detail
