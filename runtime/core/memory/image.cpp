// Making images and samplers.
#include "core/memory/image.hpp"

#include "core/memory/region.hpp"
#include "core/memory/transfer.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <cstdio>

namespace kernelbind {
namespace {

struct Axis {
  size_t cl_image_desc::*field;
  cl_image_info query;
  cl_device_info limit;
};

struct Kind {
  const char *name;
  std::vector<Axis> axes;
};

/// Has no axes unless `type` is an image's.
Kind describe_kind(cl_mem_object_type type) {
  const auto width = [](cl_device_info limit) {
    return Axis{&cl_image_desc::image_width, CL_IMAGE_WIDTH, limit};
  };
  const auto height = [](cl_device_info limit) {
    return Axis{&cl_image_desc::image_height, CL_IMAGE_HEIGHT, limit};
  };
  const Axis x = width(CL_DEVICE_IMAGE2D_MAX_WIDTH);
  const Axis y = height(CL_DEVICE_IMAGE2D_MAX_HEIGHT);
  const Axis depth{&cl_image_desc::image_depth, CL_IMAGE_DEPTH, CL_DEVICE_IMAGE3D_MAX_DEPTH};
  const Axis layers{&cl_image_desc::image_array_size, CL_IMAGE_ARRAY_SIZE,
                    CL_DEVICE_IMAGE_MAX_ARRAY_SIZE};
  switch (type) {
  case CL_MEM_OBJECT_IMAGE1D:
    return {"an image1d", {x}};
  case CL_MEM_OBJECT_IMAGE1D_ARRAY:
    return {"an image1d_array", {x, layers}};
  case CL_MEM_OBJECT_IMAGE1D_BUFFER:
    return {"an image1d_buffer", {width(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE)}};
  case CL_MEM_OBJECT_IMAGE2D:
    return {"an image2d", {x, y}};
  case CL_MEM_OBJECT_IMAGE2D_ARRAY:
    return {"an image2d_array", {x, y, layers}};
  case CL_MEM_OBJECT_IMAGE3D:
    return {"an image3d",
            {width(CL_DEVICE_IMAGE3D_MAX_WIDTH), height(CL_DEVICE_IMAGE3D_MAX_HEIGHT), depth}};
  default:
    return {"no image", {}};
  }
}

bool is_same_format(cl_image_format a, cl_image_format b) {
  return a.image_channel_order == b.image_channel_order &&
         a.image_channel_data_type == b.image_channel_data_type;
}

std::string describe_format(cl_image_format format) {
  char text[64];
  std::snprintf(text, sizeof text, "channel order 0x%X and type 0x%X", format.image_channel_order,
                format.image_channel_data_type);
  return text;
}

void require_images(cl_device_id device) {
  if (!info<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT))
    fail(CL_INVALID_OPERATION, '\'', info<std::string>(device, CL_DEVICE_NAME),
         "' has no images or samplers");
}

/// All of an image but its memory, checked against what a device offers.
class ImagePlan {
public:
  ImagePlan(cl_context context, cl_device_id device, cl_mem_flags flags, cl_mem_object_type type,
            cl_image_format format, const kb_range &size)
      : context_(context), flags_(flags ? flags : CL_MEM_READ_WRITE), format_(format) {
    const Kind kind = describe_kind(type);
    if (kind.axes.empty())
      fail(CL_INVALID_IMAGE_DESCRIPTOR, "type is ", type,
           ", which is no CL_MEM_OBJECT_IMAGE value");
    if (size.dimensions != kind.axes.size())
      fail(CL_INVALID_IMAGE_SIZE, "the size of ", kind.name, " has ", kind.axes.size(),
           " dimensions, not ", size.dimensions);
    require_images(device);
    description_.image_type = type;
    kb_range limit = size;
    bool fits = true;
    for (size_t i = 0; i < kind.axes.size(); ++i) {
      description_.*kind.axes[i].field = size.size[i];
      limit.size[i] = info<size_t>(device, kind.axes[i].limit);
      fits = fits && size.size[i] > 0 && size.size[i] <= limit.size[i];
    }
    if (!fits)
      fail(CL_INVALID_IMAGE_SIZE, "cannot make ", kind.name, " of ", describe_size(size),
           " pixels: '", info<std::string>(device, CL_DEVICE_NAME), "' allows one pixel to ",
           describe_size(limit));
    if (!is_format_supported())
      fail(CL_IMAGE_FORMAT_NOT_SUPPORTED, '\'', info<std::string>(device, CL_DEVICE_NAME),
           "' cannot make ", kind.name, " with ", describe_format(format));
  }

  /// Asks the driver, which also knows its vendor's formats, by making a tiny image.
  size_t pixel_size() const {
    cl_image_desc least{};
    const bool has_buffer = description_.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    least.image_type = has_buffer ? CL_MEM_OBJECT_IMAGE1D : description_.image_type;
    for (const Axis &axis : describe_kind(least.image_type).axes)
      least.*axis.field = std::min<size_t>(description_.*axis.field, 2);
    const Ref<cl_mem> probe = make(flags_ & kernel_access, least, nullptr);
    return info<size_t>(ImageOf{probe.get()}, CL_IMAGE_ELEMENT_SIZE);
  }

  Ref<cl_mem> copy_of(const void *data) const {
    return make(data ? flags_ | CL_MEM_COPY_HOST_PTR : flags_, description_, data);
  }

  Ref<cl_mem> over(cl_mem buffer) const {
    cl_image_desc description = description_;
    description.buffer = buffer;
    return make(flags_ & kernel_access, description, nullptr);
  }

private:
  Ref<cl_mem> make(cl_mem_flags flags, const cl_image_desc &description, const void *data) const {
    return create("clCreateImage", clCreateImage, context_, flags, &format_, &description,
                  const_cast<void *>(data));
  }

  bool is_format_supported() const {
    const auto list = [&](cl_uint room, cl_image_format *formats, cl_uint *count) {
      check(clGetSupportedImageFormats(context_, flags_, description_.image_type, room, formats,
                                       count),
            "clGetSupportedImageFormats");
    };
    cl_uint count = 0;
    list(0, nullptr, &count);
    std::vector<cl_image_format> formats(count);
    if (count > 0)
      list(count, formats.data(), nullptr);
    return std::ranges::any_of(
        formats, [&](cl_image_format format) { return is_same_format(format, format_); });
  }

  cl_context context_;
  cl_mem_flags flags_;
  cl_image_format format_;
  cl_image_desc description_{};
};

} // namespace

ImageFacts::ImageFacts(cl_mem image, const char *what) {
  require(image, what, CL_INVALID_MEM_OBJECT);
  for (const Axis &axis : describe_kind(info<cl_mem_object_type>(image, CL_MEM_TYPE)).axes)
    size.size[size.dimensions++] = info<size_t>(ImageOf{image}, axis.query);
  if (size.dimensions == 0)
    fail(CL_INVALID_MEM_OBJECT, what, " is a buffer or a pipe, not an image");
  format = info<cl_image_format>(ImageOf{image}, CL_IMAGE_FORMAT);
  pixel_size = info<size_t>(ImageOf{image}, CL_IMAGE_ELEMENT_SIZE);
}

void ImageFacts::check_same_format(const ImageFacts &other) const {
  if (!is_same_format(format, other.format))
    fail(CL_IMAGE_FORMAT_MISMATCH, "the images must have one format, but one has ",
         describe_format(format), ", the other ", describe_format(other.format));
}

void check_packed_size(const kb_range &size, size_t pixel_size, size_t given, const char *what) {
  if (const size_t needed = multiply(count_elements(size), pixel_size); given != needed)
    fail(CL_INVALID_VALUE, what, " has ", given, " bytes, but ", describe_size(size), " pixels of ",
         pixel_size, " bytes take ", needed);
}

} // namespace kernelbind

using namespace kernelbind;

cl_int kb_create_image(cl_command_queue queue, cl_mem_flags flags, cl_mem_object_type type,
                       cl_image_format format, kb_range size, const void *data, size_t data_size,
                       cl_mem *image) {
  return guard(__func__, [&] {
    clear_output(image, "image");
    if (data_size > 0)
      require(data, "data");
    const auto home = find_queue(queue);
    cl_context context = home->context().handle();
    const ImagePlan plan(context, home->device().id, flags, type, format, size);
    if (data)
      check_packed_size(size, plan.pixel_size(), data_size, "the host memory");
    if (type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
      *image = plan.copy_of(data).detach();
      return;
    }
    const auto storage =
        create("clCreateBuffer", clCreateBuffer, context,
               (flags ? flags : CL_MEM_READ_WRITE) | (data ? CL_MEM_COPY_HOST_PTR : 0),
               multiply(size.size[0], plan.pixel_size()), const_cast<void *>(data));
    *image = plan.over(storage.get()).detach();
  });
}

cl_int kb_create_buffer_image(cl_mem buffer, cl_mem_flags flags, cl_image_format format,
                              size_t width, cl_mem *image) {
  return guard(__func__, [&] {
    clear_output(image, "image");
    require(buffer, "the buffer", CL_INVALID_MEM_OBJECT);
    const auto context = info<cl_context>(buffer, CL_MEM_CONTEXT);
    const ImagePlan plan(context,
                         info<std::vector<cl_device_id>>(context, CL_CONTEXT_DEVICES).at(0),
                         flags ? flags : info<cl_mem_flags>(buffer, CL_MEM_FLAGS) & kernel_access,
                         CL_MEM_OBJECT_IMAGE1D_BUFFER, format, kb_range1(width));
    check_range(buffer, "the buffer", 0, multiply(width, plan.pixel_size()));
    *image = plan.over(buffer).detach();
  });
}

cl_int kb_get_image_size(cl_mem image, kb_range *size, size_t *pixel_size) {
  return guard(__func__, [&] {
    const ImageFacts facts(image, "the image");
    if (size)
      *size = facts.size;
    if (pixel_size)
      *pixel_size = facts.pixel_size;
  });
}

cl_int kb_create_sampler(cl_command_queue queue, cl_bool normalized_coordinates,
                         cl_addressing_mode addressing, cl_filter_mode filter,
                         cl_sampler *sampler) {
  return guard(__func__, [&] {
    clear_output(sampler, "sampler");
    if (!normalized_coordinates &&
        (addressing == CL_ADDRESS_REPEAT || addressing == CL_ADDRESS_MIRRORED_REPEAT))
      fail(CL_INVALID_VALUE, "a sampler that repeats needs normalized coordinates");
    const auto home = find_queue(queue);
    require_images(home->device().id);
    // Deprecated since 2.0, but every version has it, and its successor is not in 1.2.
    *sampler = create("clCreateSampler", clCreateSampler, home->context().handle(),
                      normalized_coordinates, addressing, filter)
                   .detach();
  });
}
