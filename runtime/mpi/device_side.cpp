#include "device_side.hpp"

#include "element.hpp"
#include "polling.hpp"
#include "support/callbacks.hpp"
#include "support/info.hpp"

#include <algorithm>

namespace kernelbind::mpi {
namespace {

/// Below this many bytes, a copy is cheaper than the two commands of a mapping.
constexpr std::size_t least_in_place = 1 << 20;

cl_int status_of(const kb::event &event) {
  return event ? kernelbind::status_of(event.handle()) : CL_COMPLETE;
}

bool has_finished(const kb::event &event, const char *what) {
  const cl_int status = status_of(event);
  if (status < 0)
    fail(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, what, " failed with status ", status);
  return status == CL_COMPLETE;
}

bool is_wait_over(const Ordering &order) {
  bool over = true;
  for (const kb::event &event : order.wait)
    over &= has_finished(event, "a command that it waits for");
  return over;
}

std::size_t multiply(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    fail(CL_INVALID_VALUE, "the grid has more bytes than a size_t holds");
  return product;
}

/// Calls `enqueue(how)`, flushes the queue, and has the end of the command wake the pollers.
kb::event submit(const kb::queue &queue, std::span<const kb::event> after, const auto &enqueue) {
  std::vector<cl_event> wait;
  for (const kb::event &event : after)
    wait.push_back(event.handle());
  cl_event made = nullptr;
  kb_transfer how{};
  how.queue = queue.handle();
  how.wait = wait.data();
  how.wait_count = static_cast<cl_uint>(wait.size());
  how.event = &made;
  how.route = KB_ROUTE_DIRECT;
  enqueue(how);
  wake_pollers_after(made);
  kb_flush(queue.handle());
  return kb::event::adopt(made);
}

/// A transfer of nothing, which only keeps a place in its queue.
void mark(const kb_transfer &how) { check(kb_read_buffer(&how, nullptr, 0, 0, nullptr)); }

} // namespace

kb::event new_user_event(const kb::queue &queue) {
  return kb::event::adopt(
      create("clCreateUserEvent", clCreateUserEvent, queue.context().handle()).detach());
}

Ordering::Ordering(const kb_transfer &how)
    : queue(how.queue ? kb::queue::borrow(how.queue) : kb::default_queue()),
      blocking(how.blocking != CL_FALSE), driver(driver_of(queue.device().platform_name())) {
  allow_for_callbacks_of(driver);
  if (std::ranges::any_of(how.reserved, std::identity()))
    fail(CL_INVALID_VALUE, "kb_transfer.reserved must be zero: initialise the whole struct");
  for (cl_uint i = 0; i < how.wait_count; ++i) {
    if (!how.wait || !how.wait[i])
      fail(CL_INVALID_EVENT_WAIT_LIST, "event ", i, " of the ", how.wait_count,
           " to wait for is null");
    wait.push_back(kb::event::borrow(how.wait[i]));
    // Nothing else would start a command of another queue.
    const auto other = info<cl_command_queue>(how.wait[i], CL_EVENT_COMMAND_QUEUE);
    if (other && status_of(wait.back()) == CL_QUEUED)
      kb_flush(other);
    wake_pollers_after(how.wait[i]);
  }
}

const kb::event &Gate::close(const kb::queue &queue) { return event_ = new_user_event(queue); }

void Gate::open() noexcept {
  if (event_ && clSetUserEventStatus(event_.handle(), CL_COMPLETE) == CL_SUCCESS)
    event_ = {};
}

Elements::Elements(const kb_mpi_data &data, const kb::queue &queue, cl_mem_flags forbidden)
    : buffer_(retain(data.buffer)), type_(data.type), region_(data.region) {
  scalar_of(type_);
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
  if (info<cl_context>(buffer(), CL_MEM_CONTEXT) != queue.context().handle())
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

DeviceSide::DeviceSide(Elements elements, const Ordering &order)
    : elements_(std::move(elements)), order_(order) {}

template <class Enqueue>
void DeviceSide::start(const Enqueue &enqueue) {
  std::vector<kb::event> after = order_.earlier;
  if (!is_wait_over(order_))
    after.push_back(entry_.close(order_.queue));
  first_ = submit(order_.queue, after, enqueue);
}

void DeviceSide::take_block(Workspace &workspace) {
  if (elements_.count() == 0)
    return;
  block_ = workspace.take(order_.queue, elements_.bytes());
  memory_ = block_.get();
}

bool DeviceSide::is_reached() {
  if (entry_.is_closed() && is_wait_over(order_))
    entry_.open();
  reached_ = reached_ || has_finished(first_, "its command in the queue");
  return reached_;
}

bool DeviceSide::is_idle() const { return reached_ || status_of(first_) <= CL_COMPLETE; }

Source::Source(const kb_mpi_data &data, const Ordering &order, Workspace &workspace)
    : DeviceSide({data, order.queue, CL_MEM_HOST_WRITE_ONLY}, order) {
  take_block(workspace);
  start([&](const kb_transfer &how) { elements_.read(how, memory_); });
}

Target::Target(const kb_mpi_data &data, const Ordering &order, Workspace &workspace)
    : DeviceSide({data, order.queue, CL_MEM_HOST_READ_ONLY}, order) {
  in_place_ = elements_.bytes() >= least_in_place && elements_.offset() &&
              order.queue.device().kind() == "cpu" && !order.driver.is_single_threaded;
  if (in_place_) {
    start([&](const kb_transfer &how) {
      void *mapped = nullptr;
      check(kb_map_buffer(&how, elements_.buffer(), *elements_.offset(), elements_.bytes(),
                          CL_MAP_WRITE, &mapped));
      memory_ = static_cast<std::byte *>(mapped);
    });
    const kb::event after[] = {first_command(), exit_.close(order.queue)};
    last_ = submit(order.queue, after, [&](const kb_transfer &how) {
      check(kb_unmap_buffer(&how, elements_.buffer(), memory_));
    });
    return;
  }
  take_block(workspace);
  writer_ = workspace.side_queue(order.queue);
  start(mark);
  if (!order.blocking)
    held_ = submit(order.queue, {&exit_.close(order.queue), 1}, mark);
}

bool Target::deliver() {
  if (!std::exchange(delivering_, true)) {
    if (in_place_)
      release();
    else if (elements_.count() != 0)
      last_ = submit(writer_, {}, [&](const kb_transfer &how) { elements_.write(how, memory_); });
  }
  if (!has_finished(last_, "the write to the device"))
    return false;
  release();
  return true;
}

void Target::release() noexcept {
  DeviceSide::release();
  exit_.open();
}

bool Target::is_idle() const { return in_place_ || status_of(last_) <= CL_COMPLETE; }

} // namespace kernelbind::mpi
