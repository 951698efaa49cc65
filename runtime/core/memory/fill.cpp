// Fills. OpenCL repeats only an aligned pattern of 1, 2, 4 ... 128 bytes. Any other is repeated on
// the host into a seed, which is copied to the start of the range and then doubled in place.
#include "core/device/watch.hpp"
#include "core/memory/on_host.hpp"
#include "core/memory/svm.hpp"
#include "core/memory/transfer.hpp"

#include <algorithm>
#include <cstring>

namespace kernelbind {
namespace {

constexpr size_t max_native_pattern = 128;
constexpr size_t max_seed_size = 1 << 20;

class Pattern {
public:
  Pattern(const void *pattern, size_t pattern_size, size_t fill_size)
      : bytes_(static_cast<const std::byte *>(pattern)), size_(pattern_size),
        fill_size_(fill_size) {
    require(pattern, "pattern");
    if (pattern_size == 0 || fill_size % pattern_size != 0)
      fail(CL_INVALID_VALUE, "cannot fill ", fill_size, " bytes with a pattern of ", pattern_size);
  }

  /// How many of its first bytes OpenCL can repeat from `start` on to the same effect, or zero.
  size_t native_size(uintptr_t start) const {
    size_t largest = 0;
    for (size_t period = 1; period <= max_native_pattern && (size_ | start) % period == 0;
         period *= 2)
      if (std::equal(bytes_ + period, bytes_ + size_, bytes_))
        largest = period;
    return largest;
  }

  std::vector<std::byte> seed() const {
    std::vector<std::byte> repeated(
        std::min(fill_size_, std::max<size_t>(max_seed_size / size_, 1) * size_));
    for (size_t at = 0; at < repeated.size(); at += size_)
      std::memcpy(repeated.data() + at, bytes_, size_);
    return repeated;
  }

private:
  const std::byte *bytes_;
  size_t size_;
  size_t fill_size_;
};

/// `extend(to, size, ...)` copies the first `size` bytes to the offset `to`.
void fill_by_doubling(const Transfer &transfer, size_t size, size_t seed_size,
                      std::initializer_list<order::Use> uses, const Enqueue &place_seed,
                      auto extend) {
  transfer.run("fill", size, uses, [&](cl_uint count, const cl_event *wait, cl_event *event) {
    Ref<cl_event> last;
    place_seed(count, wait, last.out());
    for (size_t filled = seed_size; filled < size;) {
      const size_t step = std::min(filled, size - filled);
      const Ref<cl_event> previous = std::exchange(last, {});
      cl_event after = previous.get();
      extend(filled, step, 1, &after, last.out());
      filled += step;
    }
    if (event)
      *event = last.detach();
  });
}

void fill_buffer(const Transfer &transfer, cl_mem buffer, size_t offset, size_t size,
                 const Pattern &pattern) {
  if (transfer.binds_late()) // The seed would never reach the device.
    fail(CL_INVALID_OPERATION, transfer.queue->device().name,
         " fills a buffer that the host may not write only with an aligned pattern of 1, 2, 4 ... ",
         max_native_pattern, " bytes");
  std::vector<std::byte> bytes = pattern.seed();
  const auto seed = create("clCreateBuffer", clCreateBuffer, transfer.queue->context().handle(),
                           CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
  const auto copy = [&](cl_mem from, size_t from_offset, size_t to, size_t length, auto... rest) {
    check(clEnqueueCopyBuffer(transfer.handle(), from, buffer, from_offset, offset + to, length,
                              rest...),
          "clEnqueueCopyBuffer");
  };
  fill_by_doubling(
      transfer, size, bytes.size(),
      {use_of_bytes(Direction::write, buffer, offset, size),
       use_of_bytes(Direction::read, seed.get(), 0, bytes.size())},
      [&](auto... rest) { copy(seed.get(), 0, 0, bytes.size(), rest...); },
      [&](auto... rest) { copy(buffer, offset, rest...); });
}

void fill_natively(const Transfer &transfer, cl_mem buffer, size_t offset, size_t size,
                   std::span<const std::byte> pattern) {
  Enqueue fill = [&](auto... rest) {
    check(clEnqueueFillBuffer(transfer.handle(), buffer, pattern.data(), pattern.size(), offset,
                              size, rest...),
          "clEnqueueFillBuffer");
  };
  if (transfer.queue->device().driver.reads_pattern_late) {
    const auto copy = std::make_shared<std::vector<std::byte>>(pattern.begin(), pattern.end());
    pattern = *copy;
    fill = keeping(copy, std::move(fill));
  }
  transfer.run("fill", size, {use_of_bytes(Direction::write, buffer, offset, size)}, fill);
}

void fill_svm(const Transfer &transfer, void *data, size_t size, const Pattern &pattern) {
  const auto seed = std::make_shared<std::vector<std::byte>>(pattern.seed());
  const auto copy = [&](const void *from, size_t to, size_t length, auto... rest) {
    check(clEnqueueSVMMemcpy(transfer.handle(), CL_FALSE, static_cast<std::byte *>(data) + to, from,
                             length, rest...),
          "clEnqueueSVMMemcpy");
  };
  fill_by_doubling(
      transfer, size, seed->size(), {},
      [&](cl_uint count, const cl_event *wait, cl_event *event) {
        copy(seed->data(), 0, seed->size(), count, wait, event);
        keep_until(*event, seed);
      },
      [&](auto... rest) { copy(data, rest...); });
}

} // namespace
} // namespace kernelbind

using namespace kernelbind;

cl_int kb_fill_buffer(const kb_transfer *how, cl_mem buffer, size_t offset, size_t size,
                      const void *pattern, size_t pattern_size) {
  return guard(__func__, [&] {
    const Transfer transfer(how);
    const Pattern checked(pattern, pattern_size, size);
    check_range(buffer, "the buffer", offset, size);
    if (size == 0)
      return transfer.skip("fill");
    transfer.check_context(buffer, "the buffer");
    if (transfer.binds_late() && on_host::can_reach(buffer, Direction::write))
      return transfer.run("fill", size, {use_of_bytes(Direction::write, buffer, offset, size)},
                          on_host::fill(transfer, buffer, offset, size, checked.seed()));
    const size_t period = checked.native_size(offset);
    // The fill of Intel's boards sets a callback of its own.
    if (period == 0 || transfer.queue->device().driver.callbacks_are_unsafe)
      return fill_buffer(transfer, buffer, offset, size, checked);
    fill_natively(transfer, buffer, offset, size,
                  {static_cast<const std::byte *>(pattern), period});
  });
}

cl_int kb_fill_svm(const kb_transfer *how, void *data, size_t size, const void *pattern,
                   size_t pattern_size) {
  return guard(__func__, [&] {
    const Transfer transfer(how);
    const Pattern checked(pattern, pattern_size, size);
    if (size == 0)
      return transfer.skip("fill");
    require(data, "data");
    require_svm(transfer.queue->device(), KB_SVM_COARSE);
    const size_t period = checked.native_size(reinterpret_cast<uintptr_t>(data));
    if (period == 0)
      return fill_svm(transfer, data, size, checked);
    transfer.run("fill", size, [&](auto... rest) {
      check(clEnqueueSVMMemFill(transfer.handle(), data, pattern, period, size, rest...),
            "clEnqueueSVMMemFill");
    });
  });
}
