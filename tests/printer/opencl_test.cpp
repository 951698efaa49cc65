// C++ for OpenCL runs with no target.
#include "classes.kb.hpp"

#include "support/platform.hpp"

using namespace kernelbind::test;

TEST_CASE("C++ for OpenCL: templates, and classes, enums and vectors by value") {
  const auto in = kb::buffer<float>::of({1, -2, 3, -4});
  const kb::buffer<float> out(4);
  classes::evaluate(kb::launch(4), in, out, classes::shapes_Line_float{5, 2, 1}, classes::Minus,
                    cl_float2{{7, 0.5F}});
  CHECK(out.read() == std::vector<float>{-23.5F, -29.5F, -35.5F, -41.5F});
}

TEST_CASE("C++ for OpenCL: local and constant memory, and a required size") {
  const auto pairs = kb::buffer<classes::shapes_Pair>::of({{1, 5}, {2, 60}, {3, 7}, {4, 8}});
  classes::reverse(kb::launch(4), pairs, 4, kb::buffer<cl_uint>::of({9}));
  std::vector<int> numbers;
  for (const classes::shapes_Pair &pair : pairs.read())
    numbers.insert(numbers.end(), {pair.first, pair.second});
  CHECK(numbers == std::vector{4, 65, 30, 65, 200, 65, 1000, 65});
}

TEST_CASE("C++ for OpenCL: images and samplers") {
  SKIP_UNLESS(kb::queue().device().info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT), "images");
  const std::vector<float> pixels{1, 0, 0, 0, 10, 0, 0, 0};
  const kb::image2d in({CL_RGBA, CL_FLOAT}, {2, 1}, pixels), out({CL_RGBA, CL_FLOAT}, {2, 1});
  classes::shift(kb::launch(2), in,
                 kb::sampler(kb::coordinates::pixels, kb::addressing::clamp, kb::filter::nearest),
                 out);
  CHECK(out.read<float>() == std::vector<float>{3, 0, 0, 0, 21, 0, 0, 0});
}

TEST_CASE("C++ for OpenCL: options cannot change it") {
  CHECK_THROWS_WITH(kb::set_options(classes::module(), "-DSCALE=4"),
                    contains("was turned from C++"));
}
