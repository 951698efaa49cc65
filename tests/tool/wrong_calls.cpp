// Each wrong call stands on a line of its own, beside right ones, and must draw its own error.
#include "tool/workspace.hpp"

namespace kernelbind::test {
namespace {

constexpr std::string_view kernels = R"(
  #pragma OPENCL EXTENSION cl_khr_fp16 : enable
  typedef struct { int x; } A;
  typedef struct { int x; } B;
  typedef enum { ON, OFF } Mode;
  kernel void saxpy(float a, global const float *x, global float *y) {}
  kernel void shapes(A a, global B *b, Mode mode, float4 v) {}
  kernel void draw(read_only image2d_t in, write_only image2d_t out, sampler_t s) {}
  kernel void flags(global bool *b) {}
  kernel void small(half h) {}
  kernel void drain(read_only pipe int p) {}
)";

void expect_errors(const Words &compiler, const std::string &prologue, const Words &right,
                   const Words &wrong) {
  const Workspace here;
  here.write("m.cl", kernels);
  here.generate({"m.cl", "-cl-std=CL2.0"});
  std::string text = prologue + "\n#line 1 \"right\"\n";
  for (const std::string &call : right)
    text += call + ";\n";
  text += "#line 1 \"wrong\"\n";
  for (const std::string &call : wrong)
    text += call + ";\n";
  here.write("calls", text + "}\n");

  const std::string messages =
      '\n' + here.compile(compiler, {"-fsyntax-only", "-Wno-unused", "calls"}).err;
  INFO(messages);
  CHECK_THAT(messages, !contains("\nright:"));
  for (std::size_t line = 0; line < wrong.size(); ++line) {
    INFO(wrong[line]);
    const std::size_t start = messages.find("\nwrong:" + std::to_string(line + 1) + ':');
    REQUIRE(start != std::string::npos);
    CHECK_THAT(messages.substr(start, messages.find('\n', start + 1) - start), contains("error"));
  }
}

} // namespace

TEST_CASE("wrong C++ calls do not compile") {
  expect_errors(GENERATE(Words{GCC, "-xc++", "-std=c++20"},
                         Words{CLANG, "-xc++", "-std=c++20", "-ferror-limit=0"}),
                R"(
    #include "m.kb.hpp"
    void f() {
      kb::launch how(1);
      kb::buffer<float> x; kb::buffer<const float> fixed; kb::buffer<int> ints;
      kb::buffer<cl_bool> words; kb::buffer<bool> bools; kb::svm<double> doubles;
      kb::buffer<m::A> as; kb::buffer<m::B> bs; m::A a{}; m::B b{};
      kb::image2d picture; kb::image3d volume; kb::sampler s; cl_mem raw{}; float *host{};
      kb::image<kb::image_kind::image2d, kb::access::read> source;
      kb::pipe<int> int_pipe; kb::pipe<float> float_pipe;)",
                {"m::saxpy(how, 2.0, fixed, x)",
                 "m::saxpy(how, 2, nullptr, kb::borrow<float>(raw))",
                 "m::saxpy.with(how, {.a = 2, .x = fixed, .y = x})", "m::saxpy.bind(2, x, x)(how)",
                 "m::shapes(how, a, bs, m::ON, cl_float4{})", "m::draw(how, source, picture, s)",
                 "m::flags(how, bools)", "m::small(how, 2.0f)", "m::drain(how, int_pipe)"},
                {"m::saxpy(how, 2, ints, x)",
                 "m::saxpy(how, 2, x, fixed)",
                 "m::saxpy(how, 2, x)",
                 "m::saxpy(how, 2, x, x, x)",
                 "m::saxpy(how, x, 2, x)",
                 "m::saxpy(how, 2, 0, x)",
                 "m::saxpy(how, 2, raw, x)",
                 "m::saxpy(how, 2, host, x)",
                 "m::saxpy(how, 2, doubles, x)",
                 "m::saxpy(how, 2, picture, x)",
                 "m::saxpy(how, 2, x.slice(1, 1), x)",
                 "m::saxpy(2, x, x)",
                 "m::saxpy(64, 2, x, x)",
                 "m::saxpy.bind(2, ints, x)",
                 "m::saxpy.with(how, {.a = 2, .x = ints, .y = x})",
                 "m::saxpy.with(how, {.a = 2, .x = x})",
                 "m::shapes(how, b, bs, m::ON, cl_float4{})",
                 "m::shapes(how, a, as, m::ON, cl_float4{})",
                 "m::shapes(how, a, bs, 1, cl_float4{})",
                 "m::shapes(how, a, bs, m::ON, cl_int4{})",
                 "m::draw(how, x, picture, s)",
                 "m::draw(how, volume, picture, s)",
                 "m::draw(how, picture, source, s)",
                 "m::draw(how, picture, picture, x)",
                 "m::flags(how, words)",
                 "m::small(how, 2)",
                 "m::drain(how, float_pipe)",
                 "m::drain(how, ints)"});
}

TEST_CASE("wrong C calls do not compile") {
  expect_errors(GENERATE(gcc_c, clang_c), R"(
    #include "m.kb.h"
    void f(kb_launch *how, cl_mem x, cl_sampler s, float *host, m_A a, m_B b, cl_float4 v) {)",
                {"m_saxpy(how, 2.0, x, x)", "m_shapes(how, a, x, m_ON, v)", "m_draw(how, x, x, s)"},
                {"m_saxpy(how, 2, x)", "m_saxpy(how, 2, x, x, x)", "m_saxpy(how, x, 2, x)",
                 "m_saxpy(how, 2, host, x)", "m_saxpy(how, 2, &x, x)",
                 "m_shapes(how, b, x, m_ON, v)", "m_shapes(how, a, x, m_ON, 1.0f)",
                 "m_draw(how, x, x, x)"});
}

} // namespace kernelbind::test
