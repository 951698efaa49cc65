// Each kind of parameter arrives on the device as it was given.
#include "from_c.h"
#include "generic.kb.hpp"
#include "halves.kb.hpp"
#include "images.kb.hpp"
#include "kinds.kb.hpp"
#include "pipes.kb.hpp"
#include "support/platform.hpp"

#include <CL/cl_half.h>

#include <cmath>

namespace kernelbind::test {
namespace {

using Floats = std::vector<float>;

bool has_images() { return kb::default_device().info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT); }

bool has_pipes() {
  cl_uint most = 0;
  return clGetDeviceInfo(kb_default_device(), CL_DEVICE_MAX_PIPE_ARGS, sizeof most, &most,
                         nullptr) == CL_SUCCESS &&
         most > 0 && kb::default_device().supports_svm();
}

template <class T>
std::vector<T> tripled(T value) {
  const auto values = kb::buffer<T>::of({value});
  generic::variant<T>::scale(kb::launch(1), 3, values);
  return values.read();
}

} // namespace

TEST_CASE("values arrive, converted to the kernel's types") {
  const kb::buffer<cl_long> out(10);
  cl_char16 wide{};
  wide.s[15] = -7;
  kinds::Word word{};
  word.number = 9;
  const std::size_t count = 70'000;
  kinds::values(kb::launch(1), -1, 65'535, count, 1ULL << 40, 2.25, {{1, 2, 3}}, wide, kinds::GREEN,
                word, {{}, {}, 11}, out);
  CHECK(out.read() == std::vector<cl_long>{-1, 65'535, 70'000, 1LL << 40, 9, 3, -7, 5, 9, 11});
}

TEST_CASE("an aligned struct arrives after a smaller one") {
  const kb::buffer<int> out(1);
  kinds::after_word(kb::launch(1), {1}, {77}, out);
  CHECK(out.read() == std::vector{77});
}

TEST_CASE("a typedef's own alignment passes the check of layouts") {
  const kb::buffer<int> out(1);
  kinds::lone(kb::launch(1), kb::buffer<kinds::Lone>::of({{70, 7}}), out);
  CHECK(out.read() == std::vector{77});
}

TEST_CASE("pointers to arrays, void, half, bool and size_t, and null pointers") {
  const auto rows = kb::buffer<const std::array<int, 3>>::of({{1, 2, 3}, {4, 5, 6}});
  const auto flags = kb::buffer<bool>::of({false, false, false});
  const kb::buffer<cl_float2> out(2);
  kinds::pointers(kb::launch(1), rows, kb::buffer<cl_uchar>::of({1, 200}),
                  kb::buffer<cl_half>::of({0, 0x3E00}), flags,
                  kb::buffer<unsigned long long>::of({0, 20}), nullptr, out);
  CHECK(out.as<float>().read() == Floats{6, 200, 1.5, 21});
  CHECK(flags.as<cl_uchar>().read() == std::vector<cl_uchar>{0, 1, 0});
}

TEST_CASE("local memory is a count of elements") {
  const auto data = kb::buffer<int>::of({1, 2, 3, 4, 5, 6, 7, 8});
  kinds::reverse(kb::launch(2).local(2), data.as<cl_int4>(), 2);
  CHECK(data.read() == std::vector{5, 6, 7, 8, 1, 2, 3, 4});
}

TEST_CASE("a kernel that a macro made has a wrapper") {
  const kb::buffer<short> out(2);
  kinds::fill_short(kb::launch(2), -3, out);
  CHECK(out.read() == std::vector<short>{-3, -3});
}

TEST_CASE("images and samplers") {
  SKIP_UNLESS(has_images(), "images");
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  const kb::image2d in(format, {2, 1}, Floats{1, 2, 3, 4, 5, 6, 7, 8}), out(format, {2, 1});
  const kb::sampler edges(kb::coordinates::pixels, kb::addressing::clamp_to_edge,
                          kb::filter::nearest);
  images::shift(kb::launch(2, 1), in, edges, out);
  CHECK(out.read<float>() == Floats{5, 6, 7, 8, 5, 6, 7, 8});

  const kb::buffer<int> widths(5);
  // The launch waits until its images have been released.
  const auto gate = kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr));
  images::widths(kb::launch(1).after(gate), kb::image1d(format, 2),
                 kb::image1d_array(format, {3, 2}),
                 kb::image1d_buffer(format, 4, kb::buffer<float>(Floats(16, 4))),
                 kb::image2d_array(format, {5, 2, 2}), kb::image3d(format, {6, 2, 2}), widths);
  std::vector<kb::image1d_buffer> successors; // They take the place of one that was freed.
  while (successors.size() < 16)
    successors.emplace_back(format, 4, kb::buffer<float>(Floats(16, 9)));
  REQUIRE(clSetUserEventStatus(gate.handle(), CL_COMPLETE) == CL_SUCCESS);
  CHECK(widths.read() == std::vector{2, 3, 4, 5, 6});
}

TEST_CASE("two modules that share a header share its types") {
  STATIC_REQUIRE(std::is_same_v<kinds::Particle, images::Particle>);
  STATIC_REQUIRE(sizeof(kinds::Particle) == 48);
  SKIP_UNLESS(has_images(), "images");
  const auto all = kb::buffer<kinds::Particle>::of({{{}, {{1, 2, 3}}, 0}, {}});
  images::weigh(kb::launch(1), all);
  CHECK(all.read()[1].mass == 3);
}

TEST_CASE("a number for a half is rounded as Khronos's header rounds it") {
  const auto bits = [](double number) {
    const kb::arg::half argument = number;
    return *static_cast<const cl_half *>(argument.raw().value);
  };
  int wrong = 0;
  for (cl_half below = 0; below < 0x7C00; ++below) {
    const double low = cl_half_to_float(below);
    const double tie = below == 0x7BFF ? 65'520 : (low + cl_half_to_float(below + 1)) / 2;
    for (const double number : {low, -tie, std::nextafter(tie, 0), std::nextafter(tie, 1e9)})
      wrong += bits(number) != cl_half_from_double(number, CL_HALF_RTE);
  }
  CHECK(wrong == 0);
  CHECK(bits(1e9) == 0x7C00);
  CHECK(std::isnan(cl_half_to_float(bits(NAN))));

  // Oclgrind takes a half, though it does not list the extension.
  SKIP_UNLESS(kb::default_device().has_extension("cl_khr_fp16") || platform() == "oclgrind",
              "cl_khr_fp16");
  const kb::buffer<cl_half> out(1);
  halves::store(kb::launch(1), 2.5, out);
  CHECK(out.read() == std::vector<cl_half>{0x4100});
}

TEST_CASE("pipes") {
  SKIP_UNLESS(has_pipes(), "pipes");
  const kb::pipe<cl_int2> packets(8);
  const auto sum = kb::buffer<int>::of({0});
  pipes::produce(kb::launch(4), packets);
  pipes::consume(kb::launch(4), packets, sum);
  CHECK(sum.read() == std::vector{46});
}

TEST_CASE("shared virtual memory goes where a buffer does") {
  SKIP_UNLESS(kb::default_device().supports_svm(), "shared virtual memory");
  const kb::svm<float> y(3);
  y.write(Floats{1, 1, 1});
  const auto x = kb::buffer<float>::of({1, 2});
  kinds::saxpy(kb::launch(2), 10, x, y.ptr() + 1);
  kinds::saxpy.bind(1, y, x)(kb::launch(2));
  CHECK(y.read() == Floats{1, 11, 21});
  CHECK(x.read() == Floats{2, 13});
  kinds::saxpy(kb::launch(2), 1, x, x);
  kinds::saxpy(kb::launch(2).indirect(y), 1, x, y);
  kinds::saxpy(kb::launch(2), 1, x, y);
  CHECK(y.read() == Floats{9, 63, 21});
}

TEST_CASE("arguments by position, bound and by name") {
  const auto x = kb::buffer<const float>::of({1, 2});
  const auto y = kb::buffer<float>::of({0, 0});
  SECTION("from C") { CHECK(saxpy_three_ways(2, x.handle(), y.handle()) == CL_SUCCESS); }
  SECTION("from C++") {
    kinds::saxpy(kb::launch(2), 2, x, y);
    const kb::bound bound = kinds::saxpy.bind(3, kb::buffer<float>::of({1, 2}), y);
    bound(kb::launch(2));
    kinds::saxpy_args named;
    named.y = y;
    named.x = kb::buffer<float>::of({1, 2}); // The struct keeps it alive.
    named.a = 4;
    kinds::saxpy.with(kb::launch(2), named);
  }
  CHECK(y.read() == Floats{9, 18});
}

TEST_CASE("an argument that was never named is reported") {
  const auto x = kb::buffer<float>::of({1});
  CHECK(saxpy_without_y(1, x.handle()) != CL_SUCCESS);
  CHECK_THAT(kb_last_error(), contains("saxpy") && contains("'y'"));
  kinds::saxpy_args named;
  named.x = x;
  named.y = x;
  CHECK_THROWS_WITH(kinds::saxpy.with(kb::launch(1), named), contains("saxpy") && contains("'a'"));
}

TEST_CASE("a variant is picked by its element type") {
  CHECK(tripled(0.5F) == Floats{1.5});
  CHECK(tripled(cl_long{1} << 40) == std::vector{cl_long{3} << 40});
  CHECK(generic::f32::scale.handle() == kb::find_kernel(generic::module(), "f32_scale"));
}

} // namespace kernelbind::test
