#include "openvx/data/runs.hpp"
#include "support/info.hpp"

#include <algorithm>

namespace kernelbind::openvx {
namespace {

size_t checked_size(const Sizes &extent, const Sizes &strides) {
  Sizes inner;
  size_t bytes = 1;
  for (size_t index = 0; index < extent.size(); ++index) {
    if (extent[index] > 1 && strides[index] < bytes)
      refuse(VX_ERROR_INVALID_PARAMETERS, "a stride is ", strides[index],
             " bytes, but must be at least ", bytes);
    inner.push_back(extent[index]);
    bytes = span_of(inner, strides);
    if (bytes > INT32_MAX)
      refuse(VX_ERROR_NO_MEMORY, "a plane or an object must be smaller than 2 GiB");
  }
  return bytes;
}

} // namespace

Sizes packed_strides(const Sizes &extent) {
  Sizes strides{1};
  for (size_t index = 0; index + 1 < extent.size(); ++index)
    strides.push_back(strides.back() * extent[index]);
  return strides;
}

Ref<cl_mem> new_buffer(cl_command_queue queue, size_t size, const void *data) {
  Ref<cl_mem> buffer;
  check(kb_create_buffer(queue, 0, size, data, buffer.out()));
  return buffer;
}

Block::Block(cl_command_queue on, Home where, Sizes whole, Sizes steps)
    : queue(retain(on)), home(where), extent(std::move(whole)), strides(std::move(steps)),
      size(checked_size(extent, strides)) {}

Block::~Block() {
  if (cl_event reading = upload_.get()) // The program may free its memory next.
    kb_wait(&reading, 1);
}

void Block::check_usable() const {
  if (!handle_ && (home == Home::host_handle || home == Home::buffer_handle))
    refuse(VX_ERROR_NO_MEMORY,
           "the object has no memory, as the program has taken its handle back");
  check(unmap_status_, "unmapping the object");
}

void Block::await_upload() {
  if (cl_event reading = upload_.get())
    check(kb_wait(&reading, 1));
  upload_.reset();
}

std::byte *Block::host_copy() {
  if (home == Home::host_handle)
    return static_cast<std::byte *>(handle_);
  copy_.resize(size);
  return copy_.data();
}

bool Block::is_only_on_device() const {
  return (home == Home::device || home == Home::buffer_handle) && readers_.expired() &&
         writers_.expired();
}

cl_mem Block::on_device(Access access) {
  check_usable();
  if (!writers_.expired() || (access != Access::read && !readers_.expired()))
    refuse(VX_FAILURE, "the object is still mapped");
  // A new buffer takes its contents at once, whereas a write would wait for the queue.
  if (home == Home::host && !is_on_device_)
    buffer_ = new_buffer(queue.get(), size, host_copy());
  else if (!buffer_)
    buffer_ = new_buffer(queue.get(), size);
  if (home == Home::host_handle && !is_on_device_ && access != Access::overwrite) {
    kb_transfer how = transfer_on(*this, false);
    how.event = upload_.out();
    check(kb_write_buffer(&how, buffer_.get(), 0, size, handle_));
  }
  is_on_device_ = true;
  is_on_host_ &= access == Access::read;
  return buffer_.get();
}

std::shared_ptr<std::byte> Block::map(Access access) {
  if (!buffer_)
    buffer_ = new_buffer(queue.get(), size);
  const cl_map_flags flags = access == Access::read    ? CL_MAP_READ
                             : access == Access::write ? CL_MAP_READ | CL_MAP_WRITE
                                                       : CL_MAP_WRITE_INVALIDATE_REGION;
  const kb_transfer how = transfer_on(*this, true);
  void *data = nullptr;
  check(kb_map_buffer(&how, buffer_.get(), 0, size, flags, &data));
  return {static_cast<std::byte *>(data),
          [self = shared_from_this(), buffer = buffer_](std::byte *mapped) mutable {
            const kb_transfer later = transfer_on(*self, false);
            if (const cl_int status = kb_unmap_buffer(&later, buffer.get(), mapped))
              self->unmap_status_ = status;
            buffer.reset();
            self.reset(); // The block's weak pointers keep this function.
          }};
}

// The whole block is mapped once for all its views, since OpenCL forbids maps for writing that
// overlap, as the rows of two regions side by side do.
std::shared_ptr<std::byte> Block::on_host(Access access) {
  check_usable();
  if (auto mapped = writers_.lock())
    return mapped;
  if (auto mapped = readers_.lock(); mapped && access == Access::read)
    return mapped;
  std::shared_ptr<std::byte> mapped;
  if (home == Home::device || home == Home::buffer_handle) {
    mapped = map(access);
  } else {
    await_upload();
    if (!is_on_host_ && access != Access::overwrite) {
      const Runs runs(extent, strides, strides);
      const kb_transfer how = transfer_on(*this, true);
      if (runs.outer.empty())
        check(kb_read_buffer(&how, buffer_.get(), 0, size, host_copy()));
      else // What lies between the rows is the program's.
        runs.copy(map(Access::read).get(), host_copy());
    }
    is_on_host_ = true;
    is_on_device_ &= access == Access::read;
    mapped.reset(host_copy(), [](std::byte *) {});
  }
  (access == Access::read ? readers_ : writers_) = mapped;
  return mapped;
}

void Block::check_handle(void *given) const {
  if (!readers_.expired() || !writers_.expired())
    refuse(VX_FAILURE, "the object is still mapped");
  if (home != Home::buffer_handle || !given)
    return;
  const auto buffer = static_cast<cl_mem>(given);
  if (info<cl_context>(buffer, CL_MEM_CONTEXT) != info<cl_context>(queue.get(), CL_QUEUE_CONTEXT))
    refuse(VX_ERROR_INVALID_PARAMETERS, "the buffer is of another OpenCL context");
  if (const auto bytes = info<size_t>(buffer, CL_MEM_SIZE); bytes < size)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the buffer has ", bytes, " bytes, but needs ", size);
}

void Block::set_handle(void *given) {
  check_handle(given);
  update_handle();
  if (home == Home::buffer_handle)
    buffer_ = retain(static_cast<cl_mem>(given));
  handle_ = given;
  is_on_device_ = false;
}

bool Block::shares_host_bytes(const Block &other) const {
  const auto own = reinterpret_cast<uintptr_t>(handle_),
             theirs = reinterpret_cast<uintptr_t>(other.handle_);
  if (!own || !theirs || own >= theirs + other.size || theirs >= own + size)
    return false;
  // The rows of one may lie between those of the other.
  const Runs own_runs(extent, strides, strides),
      their_runs(other.extent, other.strides, other.strides);
  Sizes ends;
  own_runs.each(own, 0, [&](size_t first, size_t) { ends.push_back(first + own_runs.length); });
  bool shares = false;
  their_runs.each(theirs, 0, [&](size_t first, size_t) {
    const auto end = std::ranges::upper_bound(ends, first);
    shares |= end != ends.end() && *end - own_runs.length < first + their_runs.length;
  });
  return shares;
}

void Block::update_handle() {
  if (home == Home::host_handle && handle_)
    on_host(Access::read);
}

} // namespace kernelbind::openvx
