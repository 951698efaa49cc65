#include "openvx/data/runs.hpp"
#include "support/info.hpp"

#include <numeric>

namespace kernelbind::openvx {
namespace {

void copy_on_device(const kb_transfer &how, const Runs &runs, cl_mem from, size_t from_offset,
                    cl_mem to, size_t to_offset) {
  const Runs::Dimension rows =
      runs.outer.empty() ? Runs::Dimension{1, runs.length, runs.length} : runs.outer[0];
  const auto copy_rows = [&](size_t source, size_t target) {
    // A rectangle's grid must lie in its buffer, and so cannot include the last row's padding.
    const auto region = [&](size_t offset, size_t pitch) {
      return kb_region{kb_range2(runs.length, rows.count - 1),
                       kb_range2(offset % pitch, offset / pitch),
                       kb_range2(pitch, offset / pitch + rows.count - 1),
                       {}};
    };
    const auto fits = [&](size_t offset, size_t pitch) {
      return offset % pitch + runs.length <= pitch;
    };
    size_t row = 0;
    if (rows.count > 2 && fits(source, rows.from_stride) && fits(target, rows.to_stride)) {
      const kb_region read = region(source, rows.from_stride),
                      written = region(target, rows.to_stride);
      check(kb_copy_rect(&how, from, &read, to, &written, 1));
      row = rows.count - 1;
    }
    for (; row < rows.count; ++row)
      check(kb_copy_buffer(&how, from, source + row * rows.from_stride, to,
                           target + row * rows.to_stride, runs.length));
  };
  runs.each(from_offset, to_offset, copy_rows, runs.outer.empty() ? 0 : 1);
}

} // namespace

View::View(std::shared_ptr<Block> whole)
    : block(std::move(whole)), start(block->extent.size()), extent(block->extent) {}

View View::part(size_t dimension, size_t first, size_t end) const {
  if (first >= end || end > extent[dimension])
    refuse(VX_ERROR_INVALID_PARAMETERS, "the range from ", first, " to ", end,
           " is empty, or does not lie within ", extent[dimension]);
  View narrowed = *this;
  narrowed.start[dimension] += first;
  narrowed.extent[dimension] = end - first;
  return narrowed;
}

size_t View::offset() const {
  return std::inner_product(start.begin(), start.end(), block->strides.begin(), size_t{0});
}

bool View::overlaps(const View &other) const {
  if (block != other.block)
    return block->handle() && block->handle() == other.block->handle();
  for (size_t index = 0; index < start.size(); ++index)
    if (start[index] >= other.start[index] + other.extent[index] ||
        other.start[index] >= start[index] + extent[index])
      return false;
  return true;
}

Access View::of_block(Access access) const {
  const bool is_all = extent == block->extent && block->strides == packed_strides(extent);
  return access == Access::overwrite && !is_all ? Access::write : access;
}

void View::copy(Access access, void *host, const Sizes &host_strides) const {
  const bool reads = access == Access::read;
  const Runs runs(extent, reads ? block->strides : host_strides,
                  reads ? host_strides : block->strides);
  if (runs.outer.empty() && block->is_only_on_device()) {
    const kb_transfer how = transfer_on(*block, true);
    cl_mem buffer = block->on_device(access);
    return check(reads ? kb_read_buffer(&how, buffer, offset(), runs.length, host)
                       : kb_write_buffer(&how, buffer, offset(), runs.length, host));
  }
  const std::shared_ptr<std::byte> mapped = block->on_host(of_block(access));
  std::byte *const own = mapped.get() + offset(), *const theirs = static_cast<std::byte *>(host);
  runs.copy(reads ? own : theirs, reads ? theirs : own);
}

void View::copy(Access access, cl_mem buffer, const Sizes &buffer_strides) const {
  const size_t bytes = info<size_t>(buffer, CL_MEM_SIZE), needed = span_of(extent, buffer_strides);
  if (bytes < needed)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the buffer has ", bytes, " bytes, but needs ", needed);
  const kb_transfer how = transfer_on(*block, false);
  cl_mem own = block->on_device(of_block(access));
  if (access == Access::read)
    copy_on_device(how, {extent, block->strides, buffer_strides}, own, offset(), buffer, 0);
  else
    copy_on_device(how, {extent, buffer_strides, block->strides}, buffer, 0, own, offset());
}

void View::fill(const void *pattern, size_t pattern_size) const {
  const kb_transfer how = transfer_on(*block, false);
  cl_mem buffer = block->on_device(of_block(Access::overwrite));
  const Runs runs(extent, block->strides, block->strides);
  runs.each(offset(), 0, [&](size_t first, size_t) {
    check(kb_fill_buffer(&how, buffer, first, runs.length, pattern, pattern_size));
  });
}

ViewBuffer::ViewBuffer(const View &view, Access access, bool must_be_packed)
    : view_(view), access_(access), strides_(packed_strides(view.extent)),
      is_copy_(
          view.offset() != 0 ||
          (must_be_packed && !Runs(view.extent, strides_, view.block->strides).outer.empty())) {
  if (is_copy_) {
    buffer_ = new_buffer(view.block->queue.get(), span_of(view.extent, strides_));
    if (access != Access::overwrite)
      view.copy(Access::read, get(), strides_);
    return;
  }
  strides_ = view.block->strides;
  cl_mem whole = view.block->on_device(view.of_block(access));
  // The exact size lets a launch's check of its bounds find an overrun.
  if (const size_t size = span_of(view.extent, strides_); info<size_t>(whole, CL_MEM_SIZE) > size)
    check(kb_create_sub_buffer(whole, 0, size, buffer_.out()));
  else
    buffer_ = retain(whole);
}

void ViewBuffer::write_back() const {
  if (is_copy_ && access_ != Access::read)
    view_.copy(Access::overwrite, get(), strides_);
}

} // namespace kernelbind::openvx
