// Built-ins and models on a board, where each module's are one bitstream.
#include "boards/board.hpp"
#include "parts.kb.hpp"
#ifdef HAS_MODEL
#include "ramp.kb.hpp"
#endif

#include <kernelbind/builtins.hpp>

namespace kernelbind::test {
namespace {

using Floats = std::vector<cl_float>;
using FloatBuffer = kb::buffer<cl_float>;

struct BuiltInsBoard : Board {
  ~BuiltInsBoard() { kb_release_module(parts_module()); }
};

TEST_CASE_METHOD(BuiltInsBoard, "the built-ins of a module are loaded once, and share buffers") {
  const auto x = FloatBuffer::of({-3}), weight = FloatBuffer::of({-2}), bias = FloatBuffer::of({1});
  const FloatBuffer y(1), z(1);
  constexpr int none = 0, leaky = 2;
  parts::kernelbind_dnn_activate_f32(kb::launch(1), x, y, leaky, 0.5F, 0.0F);
  CHECK_FALSE(kb::would_reconfigure(parts::kernelbind_dnn_conv2d_fused_nchw_f32));
  CHECK(kb::would_reconfigure(card::add));
  // Its residual is null, which XRT does not take.
  REQUIRE(parts_kernelbind_dnn_conv2d_fused_nchw_f32(
              nullptr, y.handle(), weight.handle(), bias.handle(), nullptr, z.handle(), 1, 1, 1, 1,
              1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 0, none, 0, 0) == CL_SUCCESS);
  CHECK(z.read() == Floats{4});
  kb::build(parts_module());
  CHECK(loads() == 1);
}

#ifdef HAS_MODEL
TEST_CASE_METHOD(BuiltInsBoard, "a model is one bitstream, which another program can follow") {
  for (cl_uint round = 0; round < 2; ++round) {
    {
      const FloatBuffer y(4);
      ramp::run(kb::launch(), FloatBuffer::of({1, 4, 9, 16}), y);
      CHECK(y.read() == Floats{10, 23, 38, 55});
      CHECK(loads() <= 2 * round + 1); // Intel keeps both programs.
    }
    CHECK(runs_bitstream(card::add.handle()));
  }
  kb::release_module(ramp_module());
}
#endif

TEST_CASE_METHOD(BuiltInsBoard, "a frozen buffer that was released does not hinder a switch") {
  {
    const auto x = Buffer::of({1});
    REQUIRE(kb_freeze_buffer(x.handle()) == CL_SUCCESS);
    parts::pocl_add_i32(kb::launch(1), x, x, Buffer(1));
  }
  const Setting lingering("BOARD_LINGERING");
  CHECK(runs_bitstream(card::add.handle()));
}

TEST_CASE_METHOD(BuiltInsBoard, "built-ins start together, but not with another program", "[xrt]") {
  const auto x = Buffer::of({1});
  const Buffer y(1), z(1);
  const auto into = [&](const Buffer &sum) { return parts::pocl_add_i32.bind(x, x, sum); };
  CHECK_THROWS_WITH(kb::launch_together(kb::launch(), {{kb::launch(1), into(y)},
                                                       {kb::launch(1), card::negate.bind(z)}}),
                    contains("not of the same program"));
  kb::launch_together(kb::launch(), {{kb::launch(1), into(y)}, {kb::launch(1), into(z)}});
  CHECK(y.read() == Ints{2});
  CHECK(z.read() == Ints{2});
}

TEST_CASE_METHOD(BuiltInsBoard, "a driver's built-in kernel keeps its temporaries", "[intel]") {
  const Setting built_in("BOARD_BUILT_IN");
  const Gate gate;
  const Buffer sum(1);
  parts::pocl_add_i32(kb::launch(1).after(gate.event), Buffer::of({1}), Buffer::of({2}), sum);
  CHECK(kb::last_implementation() == "driver");
  gate.open();
  CHECK(sum.read() == Ints{3});
}

} // namespace
} // namespace kernelbind::test
