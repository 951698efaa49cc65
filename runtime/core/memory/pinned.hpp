// Host memory that a driver has locked in place, so that a device can reach it unaided.
#pragma once

#include "core/device/context.hpp"

#include <cstddef>

namespace kernelbind {

/// OpenCL has no call for pinned memory. A CL_MEM_ALLOC_HOST_PTR buffer that stays mapped is the
/// way that vendors give.
class PinnedBlock {
public:
  static constexpr size_t alignment = 4096;

  /// `queue` is in order and none of the user's, whose work a mapping would wait for.
  PinnedBlock(const Queue &beside, cl_command_queue queue, size_t size);
  PinnedBlock(const PinnedBlock &) = delete;
  PinnedBlock &operator=(const PinnedBlock &) = delete;
  ~PinnedBlock();

  std::byte *data() const { return data_; }
  size_t size() const { return size_; }
  cl_context context() const { return context_; }

private:
  cl_context context_;
  Ref<cl_command_queue> queue_;
  Ref<cl_mem> buffer_;
  void *mapped_ = nullptr; ///< null if the buffer's host copy serves
  std::byte *data_ = nullptr;
  size_t size_;
};

/// Whether `data` is within memory from kb_allocate_pinned() for that context.
bool is_pinned(cl_context context, const void *data);

} // namespace kernelbind
