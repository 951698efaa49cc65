// Transfers of rectangles of buffers.
#include "core/memory/copy.hpp"
#include "core/memory/on_host.hpp"
#include "core/memory/region.hpp"

namespace kernelbind {
namespace {

/// A box whose first dimension counts bytes.
struct Rect {
  Rect(const Box &box, size_t element_size) : size(box.size), origin(box.origin) {
    if (element_size == 0)
      fail(CL_INVALID_VALUE, "element_size is zero");
    row_pitch = multiply(box.grid[0], element_size);
    slice_pitch = multiply(row_pitch, box.grid[1]);
    grid_bytes = multiply(slice_pitch, box.grid[2]);
    size[0] *= element_size;
    origin[0] *= element_size;
  }

  size_t bytes() const { return size[0] * size[1] * size[2]; }

  order::Runs runs() const {
    return {origin[0] + origin[1] * row_pitch + origin[2] * slice_pitch,
            size[0],
            size[1],
            row_pitch,
            size[2],
            slice_pitch};
  }

  Triple size;
  Triple origin;
  size_t row_pitch;
  size_t slice_pitch;
  size_t grid_bytes;
};

Box given_box(const kb_region *region, const char *what) {
  require(region, what);
  return {*region, what};
}

Box packed_box(const Box &like) {
  kb_region region{};
  region.size = like.given_size;
  return {region, "the region"};
}

Rect rect_in(cl_mem buffer, const char *what, const Box &box, size_t element_size) {
  const Rect rect(box, element_size);
  try {
    check_range(buffer, what, 0, rect.grid_bytes);
  } catch (const Error &error) {
    throw error.about(concat("a grid of ", describe_size(box.given_grid), " elements of ",
                             element_size, " bytes"));
  }
  return rect;
}

void move_rect(const Transfer &transfer, Direction direction, cl_mem buffer, const Rect &rect,
               void *data, const Rect &host) {
  if (rect.bytes() == 0)
    return transfer.skip(name_of(direction));
  require(data, "data");
  transfer.check_host_access(buffer, "the buffer", direction);
  const order::Use use{buffer, direction == Direction::write, "the buffer", rect.runs()};
  if (transfer.binds_late())
    return transfer.run(name_of(direction), rect.bytes(), {use},
                        on_host::move(transfer, direction, buffer, rect.runs(), data, host.runs()));
  transfer.run(name_of(direction), rect.bytes(), {use}, [&](auto... rest) {
    const auto call = [&](auto function) {
      return function(transfer.handle(), buffer, transfer.driver_blocks(), rect.origin.data(),
                      host.origin.data(), rect.size.data(), rect.row_pitch, rect.slice_pitch,
                      host.row_pitch, host.slice_pitch, data, rest...);
    };
    if (direction == Direction::read)
      check(call(clEnqueueReadBufferRect), "clEnqueueReadBufferRect");
    else
      check(call(clEnqueueWriteBufferRect), "clEnqueueWriteBufferRect");
  });
}

void check_and_move(const Transfer &transfer, Direction direction, cl_mem buffer,
                    const kb_region *region, size_t element_size, void *data, size_t data_size,
                    const kb_region *host_region) {
  const Box box = given_box(region, "the region");
  const Box host_box = host_region ? Box(*host_region, "the host's region") : packed_box(box);
  box.check_same_size(host_box);
  const Rect rect = rect_in(buffer, "the buffer", box, element_size);
  const Rect host(host_box, element_size);
  if (host_region ? data_size < host.grid_bytes : data_size != host.grid_bytes)
    fail(CL_INVALID_VALUE, "the host memory has ", data_size, " bytes, but ",
         describe_size(host_box.given_grid), " elements of ", element_size, " bytes take ",
         host.grid_bytes);
  move_rect(transfer, direction, buffer, rect, data, host);
}

} // namespace
} // namespace kernelbind

using namespace kernelbind;

cl_int kb_read_rect(const kb_transfer *how, cl_mem buffer, const kb_region *region,
                    size_t element_size, void *data, size_t data_size,
                    const kb_region *host_region) {
  return guard(__func__, [&] {
    check_and_move(Transfer(how), Direction::read, buffer, region, element_size, data, data_size,
                   host_region);
  });
}

cl_int kb_write_rect(const kb_transfer *how, cl_mem buffer, const kb_region *region,
                     size_t element_size, const void *data, size_t data_size,
                     const kb_region *host_region) {
  return guard(__func__, [&] {
    check_and_move(Transfer(how), Direction::write, buffer, region, element_size,
                   const_cast<void *>(data), data_size, host_region);
  });
}

cl_int kb_copy_rect(const kb_transfer *how, cl_mem from, const kb_region *from_region, cl_mem to,
                    const kb_region *to_region, size_t element_size) {
  return guard(__func__, [&] {
    const Transfer transfer(how);
    const Box from_box = given_box(from_region, "the source's region");
    const Box to_box = given_box(to_region, "the destination's region");
    from_box.check_same_size(to_box);
    if (from == to && from_box.grid == to_box.grid)
      from_box.check_disjoint(to_box);
    const Rect source = rect_in(from, "the source", from_box, element_size);
    const Rect target = rect_in(to, "the destination", to_box, element_size);
    const Rect packed(packed_box(from_box), element_size);
    run_copy(transfer,
             {from, to, source.runs(), target.runs(), source.bytes(),
              [&](const Queue &queue, auto... rest) {
                check(clEnqueueCopyBufferRect(queue.handle(), from, to, source.origin.data(),
                                              target.origin.data(), source.size.data(),
                                              source.row_pitch, source.slice_pitch,
                                              target.row_pitch, target.slice_pitch, rest...),
                      "clEnqueueCopyBufferRect");
              },
              [&](const Transfer &half, void *data) {
                move_rect(half, Direction::read, from, source, data, packed);
              },
              [&](const Transfer &half, void *data) {
                move_rect(half, Direction::write, to, target, data, packed);
              }});
  });
}
