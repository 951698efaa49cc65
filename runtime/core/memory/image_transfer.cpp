// Reading, writing, copying and filling images.
#include "core/memory/copy.hpp"
#include "core/memory/image.hpp"
#include "core/memory/region.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kernelbind {
namespace {

kb_region all_of(const ImageFacts &image) {
  kb_region region{};
  region.size = image.size;
  return region;
}

/// A box of an image's pixels.
struct Pixels {
  Pixels(cl_mem handle, const char *what, const kb_region *region)
      : image(handle), facts(handle, what),
        box(region ? *region : all_of(facts), "the region", &facts.size) {}

  size_t bytes() const { return box.elements() * facts.pixel_size; }
  const size_t *origin() const { return box.origin.data(); }
  const size_t *size() const { return box.size.data(); }

  order::Runs runs() const {
    const size_t row = box.grid[0], slice = row * box.grid[1];
    return {box.origin[0] + box.origin[1] * row + box.origin[2] * slice,
            box.size[0],
            box.size[1],
            row,
            box.size[2],
            slice};
  }

  order::Use use(Direction direction) const {
    return {image, direction == Direction::write, "the image", runs()};
  }

  void check_packed_in(size_t given, const char *what) const {
    check_packed_size(box.given_size, facts.pixel_size, given, what);
  }

  void move(const Transfer &transfer, Direction direction, void *data) const {
    if (bytes() == 0)
      return transfer.skip(name_of(direction));
    require(data, "data");
    transfer.check_host_access(image, "the image", direction);
    const Pixels *lasting = this;
    Enqueue enqueue = [&](auto... rest) {
      const auto call = [&](auto function) {
        return function(transfer.handle(), image, transfer.driver_blocks(), lasting->origin(),
                        lasting->size(), 0, 0, data, rest...);
      };
      if (direction == Direction::read)
        check(call(clEnqueueReadImage), "clEnqueueReadImage");
      else
        check(call(clEnqueueWriteImage), "clEnqueueWriteImage");
    };
    if (transfer.queue->device().driver.reads_pattern_late) {
      const auto copy = std::make_shared<const Pixels>(*this);
      lasting = copy.get();
      enqueue = keeping(copy, std::move(enqueue));
    }
    transfer.run(name_of(direction), bytes(), {use(direction)}, enqueue);
  }

  cl_mem image;
  ImageFacts facts;
  Box box;
};

void move_pixels(const Transfer &transfer, Direction direction, cl_mem image,
                 const kb_region *region, void *data, size_t data_size) {
  const Pixels pixels(image, "the image", region);
  pixels.check_packed_in(data_size, "the host memory");
  pixels.move(transfer, direction, data);
}

/// One side of a copy: pixels, or else packed bytes of a buffer.
struct Side {
  const Pixels *pixels;
  cl_mem buffer = nullptr;
  size_t offset = 0;

  bool is(cl_mem_object_type type) const {
    return pixels && info<cl_mem_object_type>(pixels->image, CL_MEM_TYPE) == type;
  }

  /// PoCL 3 refuses or crashes on most copies and fills of an image1d_buffer, so there its buffer
  /// stands in.
  Side usable_on(const DeviceFacts &device) const {
    if (!device.driver.is_pocl || !is(CL_MEM_OBJECT_IMAGE1D_BUFFER))
      return *this;
    return {nullptr, info<cl_mem>(ImageOf{pixels->image}, CL_IMAGE_BUFFER),
            pixels->origin()[0] * pixels->facts.pixel_size};
  }

  cl_mem memory() const { return pixels ? pixels->image : buffer; }

  order::Runs runs(size_t size) const {
    return pixels ? pixels->runs() : order::Runs{offset, size};
  }

  CopyHalf half(Direction direction, size_t size) const {
    if (!pixels)
      return buffer_half(direction, buffer, offset, size);
    return [box = pixels, direction](const Transfer &transfer, void *packed) {
      box->move(transfer, direction, packed);
    };
  }
};

void enqueue_copy(Side from, Side to, size_t size, cl_command_queue queue, auto... rest) {
  if (from.pixels && to.pixels)
    check(clEnqueueCopyImage(queue, from.memory(), to.memory(), from.pixels->origin(),
                             to.pixels->origin(), from.pixels->size(), rest...),
          "clEnqueueCopyImage");
  else if (from.pixels)
    check(clEnqueueCopyImageToBuffer(queue, from.memory(), to.buffer, from.pixels->origin(),
                                     from.pixels->size(), to.offset, rest...),
          "clEnqueueCopyImageToBuffer");
  else if (to.pixels)
    check(clEnqueueCopyBufferToImage(queue, from.buffer, to.memory(), from.offset,
                                     to.pixels->origin(), to.pixels->size(), rest...),
          "clEnqueueCopyBufferToImage");
  else
    check(clEnqueueCopyBuffer(queue, from.buffer, to.buffer, from.offset, to.offset, size, rest...),
          "clEnqueueCopyBuffer");
}

void copy_pixels(const Transfer &transfer, Side from, Side to, size_t size) {
  DeviceCopy copy{from.memory(),
                  to.memory(),
                  from.runs(size),
                  to.runs(size),
                  size,
                  [&](const Queue &queue, auto... rest) {
                    enqueue_copy(from.usable_on(queue.device()), to.usable_on(queue.device()), size,
                                 queue.handle(), rest...);
                  },
                  from.half(Direction::read, size),
                  to.half(Direction::write, size)};
  try {
    run_copy(transfer, copy);
  } catch (const Error &error) {
    // NVIDIA refuses some sound regions of an image1d_array, but reads and writes them.
    if (error.status() != CL_INVALID_VALUE ||
        !(from.is(CL_MEM_OBJECT_IMAGE1D_ARRAY) || to.is(CL_MEM_OBJECT_IMAGE1D_ARRAY)))
      throw;
    copy.direct = nullptr;
    run_copy(transfer, copy);
  }
}

union Color {
  cl_float floats[4];
  cl_int signed_integers[4];
  cl_uint unsigned_integers[4];
};

/// As write_imagei() and write_imageui() do, which not every driver's fill does.
template <class Channel>
Channel saturate(double value) {
  if (std::isnan(value))
    fail(CL_INVALID_VALUE, "an image of integers cannot be filled with NaN");
  using limits = std::numeric_limits<Channel>;
  return static_cast<Channel>(std::clamp<double>(value, limits::min(), limits::max()));
}

Color convert_color(const double color[4], cl_channel_type type) {
  Color converted{};
  const auto convert = [&](auto *channels, auto function) {
    std::transform(color, color + 4, channels, function);
    return converted;
  };
  switch (type) {
  case CL_SIGNED_INT8:
    return convert(converted.signed_integers, saturate<int8_t>);
  case CL_SIGNED_INT16:
    return convert(converted.signed_integers, saturate<int16_t>);
  case CL_SIGNED_INT32:
    return convert(converted.signed_integers, saturate<int32_t>);
  case CL_UNSIGNED_INT8:
    return convert(converted.unsigned_integers, saturate<uint8_t>);
  case CL_UNSIGNED_INT16:
    return convert(converted.unsigned_integers, saturate<uint16_t>);
  case CL_UNSIGNED_INT32:
    return convert(converted.unsigned_integers, saturate<uint32_t>);
  default:
    return convert(converted.floats, [](double value) { return static_cast<cl_float>(value); });
  }
}

/// Has the driver turn a colour into the bytes of a pixel, on a queue that waits for nothing.
std::vector<std::byte> encode_pixel(const Queue &beside, const ImageFacts &like,
                                    const Color &color) {
  cl_context context = beside.context().handle();
  const auto queue = create_queue(context, beside.device().id, 0);
  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE1D;
  description.image_width = 1;
  const auto image = create("clCreateImage", clCreateImage, context, CL_MEM_READ_WRITE,
                            &like.format, &description, nullptr);
  const Triple origin{0, 0, 0}, size{1, 1, 1};
  std::vector<std::byte> pixel(like.pixel_size);
  check(clEnqueueFillImage(queue.get(), image.get(), &color, origin.data(), size.data(), 0, nullptr,
                           nullptr),
        "clEnqueueFillImage");
  check(clEnqueueReadImage(queue.get(), image.get(), CL_TRUE, origin.data(), size.data(), 0, 0,
                           pixel.data(), 0, nullptr, nullptr),
        "clEnqueueReadImage");
  return pixel;
}

void enqueue_fill(const Queue &queue, const Pixels &pixels, const Color &color, auto... rest) {
  const Side target = Side{&pixels}.usable_on(queue.device());
  if (target.pixels)
    return check(clEnqueueFillImage(queue.handle(), pixels.image, &color, pixels.origin(),
                                    pixels.size(), rest...),
                 "clEnqueueFillImage");
  const std::vector<std::byte> pixel = encode_pixel(queue, pixels.facts, color);
  check(clEnqueueFillBuffer(queue.handle(), target.buffer, pixel.data(), pixel.size(),
                            target.offset, pixels.bytes(), rest...),
        "clEnqueueFillBuffer");
}

} // namespace
} // namespace kernelbind

using namespace kernelbind;

cl_int kb_read_image(const kb_transfer *how, cl_mem image, const kb_region *region, void *data,
                     size_t data_size) {
  return guard(__func__, [&] {
    move_pixels(Transfer(how), Direction::read, image, region, data, data_size);
  });
}

cl_int kb_write_image(const kb_transfer *how, cl_mem image, const kb_region *region,
                      const void *data, size_t data_size) {
  return guard(__func__, [&] {
    move_pixels(Transfer(how), Direction::write, image, region, const_cast<void *>(data),
                data_size);
  });
}

cl_int kb_copy_image(const kb_transfer *how, cl_mem from, const kb_region *from_region, cl_mem to,
                     const kb_region *to_region) {
  return guard(__func__, [&] {
    const Transfer transfer(how);
    const Pixels source(from, "the source", from_region);
    const Pixels target(to, "the destination", to_region);
    source.facts.check_same_format(target.facts);
    source.box.check_same_size(target.box);
    if (from == to)
      source.box.check_disjoint(target.box);
    copy_pixels(transfer, {&source}, {&target}, source.bytes());
  });
}

cl_int kb_copy_image_to_buffer(const kb_transfer *how, cl_mem image, const kb_region *region,
                               cl_mem buffer, size_t offset, size_t size) {
  return guard(__func__, [&] {
    const Transfer transfer(how);
    const Pixels pixels(image, "the image", region);
    check_range(buffer, "the buffer", offset, size);
    pixels.check_packed_in(size, "the buffer's range");
    copy_pixels(transfer, {&pixels}, {nullptr, buffer, offset}, size);
  });
}

cl_int kb_copy_buffer_to_image(const kb_transfer *how, cl_mem buffer, size_t offset, size_t size,
                               cl_mem image, const kb_region *region) {
  return guard(__func__, [&] {
    const Transfer transfer(how);
    const Pixels pixels(image, "the image", region);
    check_range(buffer, "the buffer", offset, size);
    pixels.check_packed_in(size, "the buffer's range");
    copy_pixels(transfer, {nullptr, buffer, offset}, {&pixels}, size);
  });
}

cl_int kb_fill_image(const kb_transfer *how, cl_mem image, const kb_region *region,
                     const double color[4]) {
  return guard(__func__, [&] {
    const Transfer transfer(how);
    require(color, "color");
    const Pixels pixels(image, "the image", region);
    const Color converted = convert_color(color, pixels.facts.format.image_channel_data_type);
    if (pixels.bytes() == 0)
      return transfer.skip("fill");
    transfer.check_context(image, "the image");
    transfer.run("fill", pixels.bytes(), {pixels.use(Direction::write)},
                 [&](auto... rest) { enqueue_fill(*transfer.queue, pixels, converted, rest...); });
  });
}
