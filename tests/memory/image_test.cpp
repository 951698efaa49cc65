// Images and samplers.
#include "helpers.hpp"

using namespace kernelbind::test;
using Floats = std::vector<float>;

namespace {

constexpr cl_image_format rgba{CL_RGBA, CL_FLOAT};

bool has_images() { return kb::default_device().info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT); }

/// The channels of those pixels of an image made from counting().
Floats pixels_at(std::initializer_list<int> indices) {
  Floats channels;
  for (const int index : indices)
    for (int channel = 0; channel < 4; ++channel)
      channels.push_back(static_cast<float>(4 * index + channel));
  return channels;
}

template <class Image>
void check_kind(const kb::region &whole, const kb::region &part, const Floats &expected) {
  Floats host = counting<float>(4 * whole.size());
  const Image image(rgba, whole.raw().size, host);
  CHECK(image.width() * image.height() * image.depth() * image.layers() == whole.size());
  CHECK(image.pixel_size() == 16);
  CHECK(image.rect(part).template read<float>() == expected);

  const Image copy(rgba, whole.raw().size);
  image.copy_to(copy);
  CHECK(copy.template read<float>() == host);
  copy.fill({1, 1, 1, 1});
  CHECK(copy.template read<float>() == Floats(host.size(), 1));
  copy.rect(part).write(expected);
  CHECK(copy.rect(part).template read<float>() == expected);

  copy.rect(part).fill({2, 2, 2, 2});
  const kb::buffer<float> packed(expected.size());
  copy.rect(part).copy_to(packed);
  CHECK(packed.read() == Floats(expected.size(), 2));
  image.rect(part).copy_to(copy.rect(part));
  CHECK(copy.rect(part).template read<float>() == expected);
  copy.rect(part).copy_from(packed);
  host = copy.template read<float>();
  CHECK(std::size_t(std::count(host.begin(), host.end(), 2)) == expected.size());
}

using Readable = kb::image<kb::image_kind::image2d, kb::access::read>;
static_assert(std::is_convertible_v<kb::image2d, Readable>);
static_assert(!std::is_constructible_v<kb::image2d, Readable>);
static_assert(!std::is_constructible_v<kb::image2d, kb::image3d>);

} // namespace

TEST_CASE("every kind of image is read, written, copied and filled") {
  SKIP_UNLESS(has_images(), "images");
  using kb::region;
  SECTION("1d") { check_kind<kb::image1d>(region(6), region(2).at(3), pixels_at({3, 4})); }
  SECTION("1d buffer") {
    // The runtime works around PoCL's faults here only if it goes by its own name.
    if (available(!is_board(), "a driver that copies such images"))
      check_kind<kb::image1d_buffer>(region(6), region(2).at(3), pixels_at({3, 4}));
  }
  SECTION("1d array") {
    check_kind<kb::image1d_array>(region(4, 3), region(1, 2).at(2, 1), pixels_at({6, 10}));
  }
  SECTION("2d") {
    check_kind<kb::image2d>(region(4, 3), region(1, 2).at(2, 1), pixels_at({6, 10}));
  }
  SECTION("2d array") {
    check_kind<kb::image2d_array>(region(4, 3, 2), region(1, 1, 2).at(2, 1, 0), pixels_at({6, 18}));
  }
  SECTION("3d") {
    check_kind<kb::image3d>(region(4, 3, 2), region(1, 1, 2).at(2, 1, 0), pixels_at({6, 18}));
  }
}

TEST_CASE("a fill converts its colour as a kernel would") {
  SKIP_UNLESS(has_images(), "images");
  const auto filled = [](cl_channel_type type, const double(&color)[4]) {
    const kb::image2d image({CL_RGBA, type}, {1, 1});
    image.fill(color);
    return image;
  };
  CHECK(filled(CL_UNORM_INT8, {0, 1, 0.2, 7}).read<cl_uchar>() ==
        std::vector<cl_uchar>{0, 255, 51, 255});
  CHECK(filled(CL_SIGNED_INT8, {-3, 5, -1e9, 1e30}).read<cl_char>() ==
        std::vector<cl_char>{-3, 5, -128, 127});
  CHECK(filled(CL_UNSIGNED_INT32, {-1, 4'000'000'001, 2, 1e30}).read<cl_uint>() ==
        std::vector<cl_uint>{0, 4'000'000'001, 2, CL_UINT_MAX});
}

TEST_CASE("pixels are copied to and from buffers, of any context") {
  SKIP_UNLESS(has_images(), "images");
  const OwnContext other;
  const kb::queue home = GENERATE(false, true) ? other.queue : kb::queue();
  const kb::image2d image(rgba, {4, 3}, counting<float>(48));
  const auto buffer = kb::buffer<float>::filled(12, 0, home);
  image.rect(kb::region(1, 2).at(2, 1)).copy_to(buffer.slice(4, 8));
  CHECK(buffer.slice(4, 8).read() == pixels_at({6, 10}));
  image.rect(kb::region(2, 1)).copy_from(buffer.slice(4, 8));
  const kb::image2d strip(rgba, {3, 1}, home);
  image.rect(kb::region(3, 1)).copy_to(strip);
  CHECK(strip.read<float>() == pixels_at({6, 10, 2}));
}

TEST_CASE("an image1d_buffer shares its buffer's memory") {
  SKIP_UNLESS(has_images(), "images");
  const kb::buffer<float> storage(counting<float>(12));
  CHECK(kb::image1d_buffer(rgba, 2, storage).read<float>() == pixels_at({0, 1}));
  CHECK_ERROR(kb::image1d_buffer(rgba, 4, storage), "64 bytes at offset 0 do not fit");
}

TEST_CASE("a kernel reads an image through a sampler") {
  SKIP_UNLESS(has_images(), "images");
  const Readable image(rgba, {2, 1}, counting<float>(8));
  const kb::sampler sampler(kb::coordinates::pixels, kb::addressing::clamp_to_edge,
                            kb::filter::nearest);
  const kb::buffer<float> out(12);
  PlainKernel(R"(kernel void test(read_only image2d_t in, sampler_t how, global float4 *out) {
                   out[get_global_id(0)] = read_imagef(in, how, (int2)(get_global_id(0), 0));
                 })")
      .run(3, image, sampler, out);
  CHECK(out.read() == pixels_at({0, 1, 1}));
  CHECK_ERROR(kb::sampler(kb::coordinates::pixels, kb::addressing::repeat, kb::filter::nearest),
              "needs normalized coordinates");
}

TEST_CASE("an image's errors name the sizes") {
  SKIP_UNLESS(has_images(), "images");
  const kb::image2d image(rgba, {4, 3});
  CHECK_ERROR(kb::image2d(rgba, {4, 3}, Floats(47)),
              "has 188 bytes, but 4 x 3 pixels of 16 bytes take 192");
  CHECK_ERROR(kb::image2d(rgba, {4, 3}, Floats()), "has 0 bytes");
  CHECK_ERROR(image.write(Floats(49)), "has 196 bytes");
  CHECK_ERROR(kb::image2d(rgba, 4), "an image2d has 2 dimensions, not 1");
  CHECK_ERROR(kb::image2d(rgba, {4, 0}), "cannot make an image2d of 4 x 0 pixels");
  CHECK_ERROR(kb::image2d(rgba, {1 << 30, 1}), "allows one pixel to");
  CHECK_ERROR(kb::image2d({CL_RGB, CL_FLOAT}, {1, 1}), "channel order 0x10B4 and type 0x10DE");
  CHECK_ERROR(image.rect(kb::region(2, 2).at(0, 2)).read<float>(),
              "2 x 2 at (0, 2) does not fit in the image of 4 x 3");
  CHECK_ERROR(image.copy_to(kb::image2d(rgba, {3, 4})), "are 4 x 3 and 3 x 4");
  CHECK_ERROR(image.copy_to(kb::image2d({CL_RGBA, CL_UNORM_INT8}, {4, 3})), "one format");
  CHECK_ERROR(image.copy_to(image), "overlap");
  CHECK_ERROR(image.copy_to(kb::buffer<float>(4)), "has 16 bytes");
  CHECK_ERROR(kb::borrow<float>(image.handle()), "cannot borrow an image2d as a buffer");
  CHECK_ERROR(kb::borrow<kb::image2d>(Readable(rgba, {1, 1}).handle()), "kb::access::read");
  CHECK(image.rect(kb::region(0, 3)).read<float>().empty());
}
