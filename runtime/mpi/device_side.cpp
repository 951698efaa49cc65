#include "device_side.hpp"

#include "element.hpp"
#include "support/info.hpp"

#include <algorithm>

namespace kernelbind::mpi {
namespace {

/// From this many bytes on, the copies cost more than the commands.
constexpr std::size_t large = 1 << 20;

std::size_t multiply(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    fail(CL_INVALID_VALUE, "the grid has more bytes than a size_t holds");
  return product;
}

/// A transfer of nothing, which only keeps a place in its queue.
void mark(const kb_transfer &how) { check(kb_read_buffer(&how, nullptr, 0, 0, nullptr)); }

} // namespace

Elements::Elements(const kb_mpi_data &data, const Place &place, cl_mem_flags forbidden)
    : buffer_(retain(data.buffer)), type_(data.type), region_(data.region) {
  scalar_of(type_);
  if (std::ranges::any_of(region_.reserved, std::identity()))
    fail(CL_INVALID_VALUE, "kb_region.reserved must be zero: initialise the whole struct");
  const cl_uint dimensions = region_.size.dimensions;
  if (region_.grid.dimensions == 0)
    region_.grid = region_.size;
  if (region_.origin.dimensions == 0)
    region_.origin = {dimensions, {}};
  if (dimensions < 1 || dimensions > 3 || region_.grid.dimensions != dimensions ||
      region_.origin.dimensions != dimensions)
    fail(CL_INVALID_VALUE, "a region's size, origin and grid need the same 1 to 3 dimensions, and "
                           "a face's axis must be one of them");

  std::size_t grid_bytes = size_of(type_);
  for (cl_uint i = 0; i < dimensions; ++i) {
    const std::size_t size = region_.size.size[i], origin = region_.origin.size[i];
    const std::size_t grid = region_.grid.size[i];
    if (origin > grid || size > grid - origin)
      fail(CL_INVALID_VALUE, size, " elements from ", origin, " on do not fit in the ", grid,
           " of the grid's axis ", i);
    grid_bytes = multiply(grid_bytes, grid);
    count_ *= size;
  }
  if (count_ == 0)
    return;
  if (!buffer() || info<cl_mem_object_type>(buffer(), CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    fail(CL_INVALID_MEM_OBJECT, "the memory is null, or is not a buffer");
  if (const auto size = info<std::size_t>(buffer(), CL_MEM_SIZE); size < grid_bytes)
    fail(CL_INVALID_VALUE, "the buffer has ", size, " bytes, but ",
         describe(grid_bytes / size_of(type_), type_), " take ", grid_bytes);
  if (info<cl_context>(buffer(), CL_MEM_CONTEXT) != place.context.handle())
    fail(CL_INVALID_CONTEXT, "the buffer is of another context than the queue");
  if (info<cl_mem_flags>(buffer(), CL_MEM_FLAGS) & (forbidden | CL_MEM_HOST_NO_ACCESS))
    fail(CL_INVALID_OPERATION, "the buffer's flags do not allow the host that access");
}

std::size_t Elements::bytes() const { return count_ * size_of(type_); }

std::optional<std::size_t> Elements::offset() const {
  std::size_t first = 0, last = 0, stride = 1;
  for (cl_uint i = 0; i < region_.size.dimensions; ++i) {
    first += stride * region_.origin.size[i];
    last += stride * (region_.origin.size[i] + region_.size.size[i] - 1);
    stride *= region_.grid.size[i];
  }
  return last - first + 1 == count_ ? std::optional(first * size_of(type_)) : std::nullopt;
}

void Elements::read(const kb_transfer &how, void *host) const {
  if (count_ == 0)
    return mark(how);
  check(offset() ? kb_read_buffer(&how, buffer(), *offset(), bytes(), host)
                 : kb_read_rect(&how, buffer(), &region_, size_of(type_), host, bytes(), nullptr));
}

void Elements::write(const kb_transfer &how, const void *host) const {
  check(offset() ? kb_write_buffer(&how, buffer(), *offset(), bytes(), host)
                 : kb_write_rect(&how, buffer(), &region_, size_of(type_), host, bytes(), nullptr));
}

DeviceSide::DeviceSide(Elements elements, Ordering &order)
    : elements_(std::move(elements)), order_(order) {}

void DeviceSide::start(const Command::Enqueue &enqueue) {
  std::vector<kb::event> after;
  if (order_.first)
    after.push_back(order_.first->event());
  if (!order_.is_wait_over())
    after.push_back(entry_.close(order_.place));
  first_.enqueue(order_, order_.queue, after, enqueue);
  if (!order_.first)
    order_.first = &first_;
}

void DeviceSide::take_block() {
  if (elements_.count() == 0)
    return;
  block_ = order_.workspace.take(order_.queue, elements_.bytes());
  memory_ = block_.get();
}

// A CPU's command is found sooner by polling. During a large copy, MPI should go on with other
// data.
bool DeviceSide::defers() const {
  return order_.blocking && !order_.place.is_cpu && elements_.bytes() < large;
}

bool DeviceSide::is_reached() {
  if (reached_ || !order_.is_wait_over())
    return reached_;
  entry_.open();
  const char *const what = "its command in the queue";
  return reached_ = order_.first->has_finished(what) && first_.has_finished(what);
}

Source::Source(const kb_mpi_data &data, Ordering &order)
    : DeviceSide({data, order.place, CL_MEM_HOST_WRITE_ONLY}, order) {
  take_block();
  const auto read = [this](const kb_transfer &how) { elements_.read(how, memory_); };
  if (defers() && order.is_wait_over()) {
    first_.defer(order, order.queue, read);
    order.first = &first_;
  } else {
    start(read);
  }
}

Target::Target(const kb_mpi_data &data, Ordering &order)
    : DeviceSide({data, order.place, CL_MEM_HOST_READ_ONLY}, order) {
  in_place_ = order.place.is_cpu && elements_.bytes() >= large && elements_.offset();
  if (in_place_) {
    map();
    return;
  }
  take_block();
  if (!order.first)
    start(mark);
  if (!order.blocking && order.place.has_late_writes && elements_.count() != 0 &&
      LateWrite::can_write(elements_.buffer())) {
    last_.enqueue(order, order.queue, {&exit_.close(order.place), 1}, [&](const kb_transfer &how) {
      late_.emplace().enqueue(how, elements_.buffer(), elements_.region(),
                              size_of(elements_.type()));
    });
    return;
  }
  writer_ = &order.workspace.side_queue(order.place);
  if (!order.blocking)
    held_.enqueue(order, order.queue, {&exit_.close(order.place), 1}, mark);
}

void Target::map() {
  start([&](const kb_transfer &how) {
    void *mapped = nullptr;
    check(kb_map_buffer(&how, elements_.buffer(), *elements_.offset(), elements_.bytes(),
                        CL_MAP_WRITE, &mapped));
    memory_ = static_cast<std::byte *>(mapped);
  });
  const kb::event after[] = {first_.event(), exit_.close(order_.place)};
  last_.enqueue(order_, order_.queue, after, [&](const kb_transfer &how) {
    check(kb_unmap_buffer(&how, elements_.buffer(), memory_));
  });
}

void Target::write() {
  const auto copy = [this](const kb_transfer &how) { elements_.write(how, memory_); };
  if (defers())
    last_.defer(order_, *writer_, copy);
  else
    last_.enqueue(order_, *writer_, {}, copy);
}

bool Target::deliver() {
  if (!std::exchange(delivering_, true)) {
    if (late_)
      late_->give(memory_);
    if (in_place_ || late_)
      release();
    else if (elements_.count() != 0)
      write();
  }
  return last_.has_finished("the write to the device");
}

void Target::release() noexcept {
  DeviceSide::release();
  exit_.open();
}

} // namespace kernelbind::mpi
