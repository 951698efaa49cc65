// Images and samplers.
#ifndef KERNELBIND_IMAGE_HPP
#define KERNELBIND_IMAGE_HPP

#include <kernelbind/buffer.hpp>
#include <kernelbind/module.hpp>

KB_BEGIN_NAMES
namespace kb {

enum class image_kind { image1d, image1d_array, image1d_buffer, image2d, image2d_array, image3d };

namespace detail {

constexpr cl_mem_object_type image_type(image_kind kind) {
  constexpr cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D,        CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                          CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE2D,
                                          CL_MEM_OBJECT_IMAGE2D_ARRAY,  CL_MEM_OBJECT_IMAGE3D};
  return types[static_cast<int>(kind)];
}

constexpr cl_mem_flags access_flags(access allowed) {
  return allowed == access::read    ? CL_MEM_READ_ONLY
         : allowed == access::write ? CL_MEM_WRITE_ONLY
                                    : CL_MEM_READ_WRITE;
}

/// The size of an image: a number, {w, h}, {w, h, d} or a kb_range.
struct extent {
  template <class T, require<is_whole_number<T>> = 0>
  extent(T x) : raw(range_of(x)) {}
  extent(count x, count y) : raw(range_of(x, y)) {}
  extent(count x, count y, count z) : raw(range_of(x, y, z)) {}
  extent(const kb_range &range) : raw(range) {}

  kb_range raw;
};

/// The transfers of an image or a part of one. Pixels on the host are packed, as elements of any
/// type: four floats will do for one cl_float4.
class image_base : public memory {
public:
  /// In pixels. An array's layers are its last dimension.
  kb_range size() const {
    kb_range range = part_.size;
    if (!range.dimensions)
      check(kb_get_image_size(handle(), &range, nullptr));
    return range;
  }

  /// In bytes.
  std::size_t pixel_size() const {
    std::size_t bytes = 0;
    check(kb_get_image_size(handle(), nullptr, &bytes));
    return bytes;
  }

  cl_image_format format() const {
    return info<cl_image_format>(clGetImageInfo, handle(), CL_IMAGE_FORMAT);
  }

  /// Waits, and returns the pixels as a std::vector<T>.
  template <class T>
  std::vector<T> read(const transfer &how = {}) const {
    check_element<T>();
    const std::size_t length = product(volume(size()), pixel_size()) / sizeof(T);
    return read_vector<T>(length, [&](void *data) {
      submit(how).finish(kb_read_image, handle(), part(), data, length * sizeof(T));
    });
  }
  void read(host_bytes<void> host, const transfer &how = {}) const {
    submit(how).finish(kb_read_image, handle(), part(), host.data, host.size);
  }
  event read_async(host_bytes<void, true> host, const transfer &how = {}) const {
    return submit(how).start(kb_read_image, handle(), part(), host.data, host.size);
  }

  void write(host_bytes<const void> host, const transfer &how = {}) const {
    submit(how).finish(kb_write_image, handle(), part(), host.data, host.size);
  }
  event write_async(host_bytes<const void, true> host, const transfer &how = {}) const {
    return submit(how).start(kb_write_image, handle(), part(), host.data, host.size);
  }

  /// Sets every pixel to {red, green, blue, alpha}, as a kernel would write them, without waiting.
  event fill(const double (&color)[4], const transfer &how = {}) const {
    return submit(how).start(kb_fill_image, handle(), part(), color);
  }

  /// Copies to an image or part of the same size and format, without waiting.
  event copy_to(const image_base &to, const transfer &how = {}) const {
    return submit_copy(how, to).start(kb_copy_image, handle(), part(), to.handle(), to.part());
  }

  /// Copies to or from packed pixels in a buffer or slice, without waiting.
  template <class T>
  event copy_to(const elements<T> &to, const transfer &how = {}) const {
    check_writable<T>();
    return submit_copy(how, to).start(kb_copy_image_to_buffer, handle(), part(), to.handle(),
                                      to.offset_bytes(), to.size_bytes());
  }
  template <class T>
  event copy_from(const elements<T> &from, const transfer &how = {}) const {
    return from.submit_copy(how, *this)
        .start(kb_copy_buffer_to_image, from.handle(), from.offset_bytes(), from.size_bytes(),
               handle(), part());
  }

protected:
  image_base() = default;
  explicit image_base(memory whole, const kb_region &box = {})
      : memory(std::move(whole)), part_(box) {}
  image_base(const image_base &) = default;
  image_base(image_base &&) noexcept = default;
  image_base &operator=(const image_base &) = default;
  image_base &operator=(image_base &&) noexcept = default;

  template <class T>
  static const queue_ref &home_of(const elements<T> &pixels) {
    return pixels.home();
  }

private:
  const kb_region *part() const { return part_.size.dimensions ? &part_ : nullptr; }

  kb_region part_{};
};

} // namespace detail

/// A box of an image's pixels, from image::rect(). It keeps the image alive.
class image_rect : public detail::image_base {
  template <image_kind, access>
  friend class image;

  using image_base::handle;
  using image_base::identity;

  image_rect(const memory &whole, const region &box) : image_base(whole, box.raw()) {}
};

/// kb::image2d picture({CL_RGBA, CL_FLOAT}, {w, h}, pixels);
///
/// Copies share it. It is made in the context of `home`, which its transfers then use by default.
/// `Access` limits kernels alone: the host may always read and write it.
template <image_kind Kind, access Access = access::read_write>
class image : public detail::image_base, public detail::borrowable {
  static_assert(Access != access::none, "an image is for kernels to read, to write, or both");

public:
  image() = default;

  /// With undefined pixels.
  image(cl_image_format layout, detail::extent pixels, const detail::queue_ref &home = {})
      : image(allocate(layout, pixels, nullptr, 0, home)) {}

  /// With a copy of `host`.
  image(cl_image_format layout, detail::extent pixels, detail::host_bytes<const void> host,
        const detail::queue_ref &home = {})
      // An empty range may have a null pointer, which would ask for undefined pixels.
      : image(allocate(layout, pixels, host.size ? host.data : "", host.size, home)) {}

  /// An image1d_buffer that shares the memory of `storage`.
  template <class T>
  image(cl_image_format layout, detail::count pixels, const buffer<T> &storage)
      : image(detail::make_memory(home_of(storage), kb_create_buffer_image, storage.handle(), flags,
                                  layout, pixels.value)) {
    static_assert(Kind == image_kind::image1d_buffer, "only an image1d_buffer shares a buffer");
    static_assert(Access == access::read || !std::is_const_v<T>, "const elements can only be read");
  }

  /// Narrows what kernels may do.
  template <access Wider, detail::require<Wider == access::read_write && Wider != Access> = 0>
  image(const image<Kind, Wider> &other) : image_base(memory(other)) {}

  /// Shares a cl_mem, or an image of opencl.hpp or Boost.Compute.
  static image borrow(detail::any<cl_mem> other, const detail::queue_ref &home = {}) {
    memory whole = detail::borrow_memory(home, other.raw, type);
    const cl_mem_flags limit =
        whole ? detail::info<cl_mem_flags>(clGetMemObjectInfo, other.raw, CL_MEM_FLAGS) &
                    (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)
              : 0;
    if (limit && limit != flags)
      detail::fail(CL_INVALID_MEM_OBJECT,
                   limit == CL_MEM_READ_ONLY
                       ? "the image is CL_MEM_READ_ONLY, so borrow it with kb::access::read"
                       : "the image is CL_MEM_WRITE_ONLY, so borrow it with kb::access::write");
    return image(std::move(whole));
  }

  std::size_t width() const { return size().size[0]; }
  std::size_t height() const {
    return Kind == image_kind::image1d_array || size().dimensions < 2 ? 1 : size().size[1];
  }
  std::size_t depth() const { return Kind == image_kind::image3d ? size().size[2] : 1; }
  std::size_t layers() const {
    const bool is_array = Kind == image_kind::image1d_array || Kind == image_kind::image2d_array;
    return is_array ? size().size[size().dimensions - 1] : 1;
  }

  /// A box of the pixels, for transfers.
  image_rect rect(const region &box) const { return {*this, box}; }

private:
  static constexpr cl_mem_object_type type = detail::image_type(Kind);
  static constexpr cl_mem_flags flags = detail::access_flags(Access);

  explicit image(memory whole) : image_base(std::move(whole)) {}

  static memory allocate(cl_image_format layout, detail::extent pixels, const void *data,
                         std::size_t bytes, const detail::queue_ref &home) {
    return detail::make_memory(home, kb_create_image, home.handle(), flags, type, layout,
                               pixels.raw, data, bytes);
  }
};

using image1d = image<image_kind::image1d>;
using image1d_array = image<image_kind::image1d_array>;
using image1d_buffer = image<image_kind::image1d_buffer>;
using image2d = image<image_kind::image2d>;
using image2d_array = image<image_kind::image2d_array>;
using image3d = image<image_kind::image3d>;

enum class coordinates : cl_bool { pixels = CL_FALSE, normalized = CL_TRUE };

enum class addressing : cl_addressing_mode {
  none = CL_ADDRESS_NONE,
  clamp_to_edge = CL_ADDRESS_CLAMP_TO_EDGE,
  clamp = CL_ADDRESS_CLAMP,
  repeat = CL_ADDRESS_REPEAT,
  mirrored_repeat = CL_ADDRESS_MIRRORED_REPEAT
};

enum class filter : cl_filter_mode { nearest = CL_FILTER_NEAREST, linear = CL_FILTER_LINEAR };

class sampler : public detail::identified<cl_sampler>, public detail::borrowable {
public:
  sampler() = default;

  /// Makes a sampler in the context of the queue `home`.
  sampler(coordinates units, addressing edges, filter blending,
          detail::any<cl_command_queue> home = {})
      : identified(detail::create<cl_sampler>(
            kb_create_sampler, home.raw, static_cast<cl_bool>(units),
            static_cast<cl_addressing_mode>(edges), static_cast<cl_filter_mode>(blending))) {}

  /// Shares a cl_sampler, a cl::Sampler or a Boost.Compute sampler.
  static sampler borrow(detail::any<cl_sampler> other) {
    return sampler(detail::retained(other.raw));
  }

private:
  explicit sampler(cl_sampler owned) : identified(owned) {}
};

} // namespace kb
KB_END_NAMES

#endif
