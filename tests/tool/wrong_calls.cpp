// Each wrong call stands on a line of its own, beside right ones, and must draw one short error
// that says what is wrong.
#include "tool/workspace.hpp"

#include <map>
#include <regex>

namespace kernelbind::test {
namespace {

constexpr std::string_view kernels = R"(
  #pragma OPENCL EXTENSION cl_khr_fp16 : enable
  typedef struct { int x; } A;
  typedef struct { int x; } B;
  typedef A Cell;
  kernel void cells(A a, Cell cell, global Cell *all) {}
  typedef enum { ON, OFF } Mode;
  kernel void saxpy(float a, global const float *x, global float *y) {}
  kernel void shapes(A a, global B *b, Mode mode, float4 v) {}
  kernel void gather(global const A *a, global Mode *modes) {}
  kernel void draw(read_only image2d_t in, write_only image2d_t out, sampler_t s) {}
  kernel void flags(global bool *b) {}
  kernel void small(half h) {}
  kernel void count(int n, local float *room) {}
  kernel void drain(read_only pipe int p) {}
)";

struct Wrong {
  std::string call;
  std::string words;  ///< What the message must hold, from every compiler.
  int most_notes = 4; ///< The steps of a backtrace count as notes.
  int most_errors = 1;
};

struct Message {
  std::string text;
  int errors = 0, notes = 0;
};

/// The compiler's messages about each line of the file "wrong". Line 0 has all others.
std::map<std::size_t, Message> messages_by_line(const std::string &output) {
  std::vector<Message> messages(1);
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    const auto has = [&](const char *part) { return line.find(part) != line.npos; };
    if (has("included from") || has("      from ") || has(": In function") || has(" generated.") ||
        has("warnings being treated"))
      continue;
    // GCC begins with the backtrace, and Clang with the error.
    if (messages.back().errors > 0 && (has(" error: ") || has(": In instantiation of")))
      messages.emplace_back();
    messages.back().text += line + '\n';
    messages.back().errors += has(" error: ");
    messages.back().notes += has(" note: ") || has(" required ") || has(": In instantiation of");
  }
  std::map<std::size_t, Message> by_line;
  const std::regex place("wrong:([0-9]+):[0-9]+:");
  for (const Message &message : messages) {
    std::smatch found;
    Message &all =
        by_line[std::regex_search(message.text, found, place) ? std::stoul(found[1]) : 0];
    all = {all.text + message.text, all.errors + message.errors, all.notes + message.notes};
  }
  return by_line;
}

void expect_errors(const Words &compiler, const Words &flags, const std::string &prologue,
                   const Words &right, const std::vector<Wrong> &wrong) {
  const Workspace here;
  here.write("m.cl", kernels);
  here.generate({"m.cl", "-cl-std=CL2.0"});
  std::string text = prologue + "\n#line 1 \"right\"\n";
  for (const std::string &call : right)
    text += call + ";\n";
  text += "#line 1 \"wrong\"\n";
  for (const Wrong &each : wrong)
    text += each.call + ";\n";
  here.write("calls", text + "}\n");

  auto messages =
      messages_by_line(here.compile(Words{"env", "LC_ALL=C"} + compiler,
                                    flags + Words{"-fsyntax-only", "-Wno-unused", "calls"})
                           .err);
  CHECK(messages[0].text == "");
  for (std::size_t line = 0; line < wrong.size(); ++line) {
    const Message &message = messages[line + 1];
    INFO(compiler[0] << ": " << wrong[line].call << '\n' << message.text);
    CHECK(message.errors >= 1);
    CHECK(message.errors <= wrong[line].most_errors);
    CHECK(message.notes <= wrong[line].most_notes);
    CHECK_THAT(message.text, contains(wrong[line].words));
  }
}

const Words gcc_cpp20{GCC, "-xc++", "-std=c++20"},
    clang_cpp20{CLANG, "-xc++", "-std=c++20", "-ferror-limit=0"};

/// In C++ each must be an error by itself. C has only a warning for some.
const Words mere_warnings{"-Wno-error", "-Wno-missing-field-initializers"};

const std::string wrong_elements = "wrong element type", const_elements = "const elements for",
                  fraction = "a floating-point number for an integer", wrong_type = "wrong type of";

} // namespace

TEST_CASE("wrong C++ calls do not compile") {
  expect_errors(
      GENERATE(gcc_cpp20, clang_cpp20), mere_warnings, R"(
    #include "m.kb.hpp"
    void f() {
      kb::launch how(1);
      kb::buffer<float> x; kb::buffer<const float> fixed; kb::buffer<int> ints;
      kb::buffer<cl_bool> words; kb::buffer<bool> bools; kb::svm<double> doubles;
      kb::buffer<m::A> as; kb::buffer<m::B> bs; m::A a{}; m::B b{};
      kb::image2d picture; kb::image3d volume; kb::sampler s; cl_mem raw{}; float *host{};
      kb::image<kb::image_kind::image2d, kb::access::read> source;
      kb::pipe<int> int_pipe; kb::pipe<float> float_pipe;)",
      {"m::saxpy(how, 2.0, fixed, x)", "m::saxpy(how, 2, nullptr, kb::borrow<float>(raw))",
       "m::saxpy.with(how, {.a = 2, .x = fixed, .y = x})", "m::saxpy.bind(2, x, x)(how)",
       "m::shapes(how, a, bs, m::ON, cl_float4{})", "m::draw(how, source, picture, s)",
       "m::flags(how, bools)", "m::small(how, 2.0f)", "m::drain(how, int_pipe)",
       "m::count(how, x.size(), 64)", "m::count(how, m::ON, std::integral_constant<int, 8>())",
       "m::count.with(how, {.n = x.size(), .room = 64})"},
      {{"m::saxpy(how, 2, ints, x)", "from 'kb::buffer<int>' to 'kb::arg::buffer<const"},
       {"m::saxpy(how, 2, x, fixed)", "from 'kb::buffer<const float>' to 'kb::arg::buffer<"},
       {"m::saxpy(how, 2, x)", "4 arguments"},
       {"m::saxpy(how, 2, x, x, x)", "4 arguments"},
       {"m::saxpy(how, x, 2, x)", "from 'kb::buffer<float>' to 'cl_float'"},
       {"m::saxpy(how, 2, 0, x)", "from 'int' to 'kb::arg::buffer<"},
       {"m::saxpy(how, 2, raw, x)", "'cl_mem'"},
       {"m::saxpy(how, 2, host, x)", "from 'float"},
       {"m::saxpy(how, 2, doubles, x)", "from 'kb::svm<double>'"},
       {"m::saxpy(how, 2, picture, x)", "from 'kb::image2d'"},
       {"m::saxpy(how, 2, x.slice(1, 1), x)", "from 'kb::slice<float>'"},
       {"m::saxpy(2, x, x)", "4 arguments"},
       {"m::saxpy(64, 2, x, x)", "from 'int' to 'const kb::launch"},
       {"m::count(how, 1.5f, 64)", fraction},
       {"m::count(how, 1, 0.5 * 64)", fraction},
       {"m::count.bind(1.5, 64)", fraction},
       // Clang lists the parameter's constructors.
       {"m::saxpy.bind(2, ints, x)", "'kb::buffer<int>' to 'kb::arg::buffer<const", 7},
       {"m::saxpy.with(how, {.a = 2, .x = ints, .y = x})", wrong_elements},
       {"m::saxpy.with(how, {.a = 2, .x = x, .y = fixed})", const_elements},
       {"m::saxpy.with(how, {.a = 2, .x = picture, .y = x})", wrong_type},
       {"m::saxpy.with(how, {.a = 2, .x = x})", "explicit constructor"},
       {"m::count.with(how, {.n = 1.5, .room = 64})", fraction},
       {"m::shapes(how, b, bs, m::ON, cl_float4{})", "from 'm::B'"},
       {"m::shapes(how, a, as, m::ON, cl_float4{})", "kb_buffer_of::B'"},
       {"m::gather(how, bs, nullptr)", "kb_buffer_of_const::A'"},
       {"m::cells(how, a, a, bs)", "kb_buffer_of::Cell'"},
       {"m::gather(how, as, ints)", "kb_buffer_of::Mode'"},
       {"m::gather(how, m::ON, nullptr)", "m::Mode'"},
       {"m::shapes(how, 1, bs, m::ON, cl_float4{})", "m::A"},
       {"m::shapes(how, a, bs, 1, cl_float4{})", "m::Mode'", 4, 2},
       {"m::gather.with(how, {.a = bs, .modes = nullptr})",
        "<kb::arg::buffer<const kb::kernel_type::A>, kb::buffer<kb::kernel_type::B>"},
       {"m::shapes.with(how, {.a = b, .b = bs, .mode = m::ON, .v = cl_float4{}})",
        "<kb::kernel_type::A, kb::kernel_type::B,"},
       {"m::shapes(how, a, bs, m::ON, cl_int4{})", "from 'cl_int4' to 'const cl_float4"},
       {"m::draw(how, x, picture, s)", "from 'kb::buffer<float>' to 'kb::arg::image<"},
       {"m::draw(how, volume, picture, s)", "from 'kb::image3d'"},
       {"m::draw(how, picture, source, s)",
        "to 'kb::arg::image<kb::image_kind::image2d, kb::access::write>'"},
       {"m::draw(how, picture, picture, x)", "to 'kb::arg::sampler'"},
       {"m::flags(how, words)", "to 'kb::arg::buffer<"},
       {"m::small(how, 2)", "from 'int' to 'kb::arg::half'"},
       {"m::drain(how, float_pipe)", "from 'kb::pipe<float>'"},
       {"m::drain(how, ints)", "to 'kb::arg::pipe<"}});
}

TEST_CASE("of opencl.hpp's objects, only buffers pass, and only for buffers") {
  expect_errors(GENERATE(gcc_cpp20, clang_cpp20), mere_warnings, R"(
    #define CL_HPP_TARGET_OPENCL_VERSION 300
    #include <CL/opencl.hpp>
    #include "m.kb.hpp"
    void f(kb::launch how, const cl::Buffer x, cl::BufferGL shared, cl::Memory memory,
           cl::Image2D picture, cl::Image1DBuffer row, cl::Pipe pipe, kb::sampler s) {)",
                {"m::saxpy(how, 2, x, shared)", "m::gather(how, x, cl::Buffer())",
                 "m::saxpy.with(how, {.a = 2, .x = x, .y = x})"},
                {{"m::saxpy(how, 2, picture, x)", "from 'cl::Image2D'"},
                 {"m::saxpy(how, 2, row, x)", "from 'cl::Image1DBuffer'"},
                 {"m::saxpy(how, 2, pipe, x)", "from 'cl::Pipe'"},
                 {"m::saxpy(how, 2, memory, x)", "from 'cl::Memory'"},
                 {"m::saxpy(how, 2, &x, x)", "from 'const cl::Buffer"},
                 {"m::saxpy(how, x, x, x)", "to 'cl_float'"},
                 {"m::count(how, 1, x)", "to 'kb::arg::integer<"},
                 {"m::draw(how, x, x, s)", "to 'kb::arg::image<"},
                 {"m::drain(how, x)", "to 'kb::arg::pipe<"},
                 {"m::saxpy.with(how, {.a = 2, .x = picture, .y = x})", wrong_type}});
}

// A compiler reports each mismatch of two types at one position once, so no two here are alike.
TEST_CASE("wrong tasks and candidates do not compile") {
  expect_errors(
      GENERATE(gcc_cpp20, clang_cpp20), mere_warnings, R"(
    #include "m.kb.hpp"
    #include <kernelbind/tasks.hpp>
    void on_host(kb::span<const float>, float *, int);
    void changes(int &);
    void f(kb::graph &g, kb::tuner &tuner, kb::tuning &best, int n, m::B b) {
      kb::launch how(1);
      kb::buffer<float> x; kb::buffer<int> ints; kb::buffer<short> shorts; kb::buffer<m::B> bs;
      kb::tracked<float> X; kb::tracked<const float> Fixed; kb::tracked<double> Doubles;
      std::vector<float> host;
      kb::task task(m::saxpy);)",
      {"g.submit(m::saxpy, how, 2, Fixed, kb::discard(X))", "g.submit(task, how, 2.0, x, X)",
       "g.submit(m::count, {}, X.size(), 64)", "g.submit(on_host, Fixed, X, n)",
       "g.submit(kb::task(on_host), X, kb::discard(X), 1)", "g.submit(changes, std::ref(n))",
       "g.submit([](kb::span<float>, std::unique_ptr<int>) {}, X, std::make_unique<int>())",
       "task.alternative([](float, const float *, kb::grid<float>) {})",
       "tuner.add(m::saxpy, how, 2, x, x)", "best(m::count, x.size(), 64)"},
      {{"g.submit(m::saxpy, how, 2, Doubles, X)", wrong_elements},
       {"g.submit(m::saxpy, how, 2, ints, X)", wrong_elements},
       {"g.submit(m::saxpy, how, 2, X, Fixed)", const_elements},
       {"g.submit(m::saxpy, how, 2, kb::discard(X), X)", "kb::discard for a parameter"},
       {"g.submit(m::saxpy, how, 2, host, X)", wrong_type},
       {"g.submit(m::saxpy, how, X, X, X)", wrong_type},
       {"g.submit(m::saxpy, how, 2, X)", "too few arguments"},
       {"g.submit(m::saxpy, how, 2, X, X, 1)", "too many arguments"},
       {"g.submit(m::saxpy, 2, X, X)", "a kb::launch must follow"},
       {"g.submit(m::count, how, 1.5, 64)", fraction},
       {"g.submit(m::shapes, how, b, bs, m::ON, cl_float4{})", wrong_type},
       {"g.submit(m::gather, how, kb::tracked<m::B>(), nullptr)",
        "<kb::arg::buffer<const kb::kernel_type::A>, kb::tracked<kb::kernel_type::B>"},
       {"g.submit(m::draw, how, X, X, X)", wrong_type},
       {"g.submit(task, how, 2, X, Doubles)", wrong_elements},
       {"g.submit(task, 2, X, X)", "a kb::launch must follow"},
       {"g.submit(on_host, X, Fixed, n)", const_elements},
       {"g.submit(on_host, kb::discard(X), X, n)", "kb::discard for a parameter"},
       {"g.submit(on_host, Doubles, X, n)", wrong_elements},
       {"g.submit(on_host, X, X, X)", wrong_type},
       {"g.submit(on_host, X)", "too few arguments"},
       {"g.submit(changes, n)", wrong_type}, // The task would change its own copy.
       {"g.submit([](auto) {}, X)", "neither generic nor overloaded"},
       {"task.alternative(m::count, \"gpu\")", "needs the task's parameter types"},
       {"task.alternative(on_host)", "needs the kernel's parameter types"},
       {"tuner.add(m::saxpy, how, 2, shorts, x)", wrong_elements},
       {"tuner.add(m::count, how, 1)", "too few arguments"},
       {"best(m::count, 1.5f, 64)", fraction}});
}

TEST_CASE("wrong C calls do not compile") {
  expect_errors(GENERATE(gcc_c, clang_c), {"-Wfloat-conversion"}, R"(
    #include "m.kb.h"
    void f(kb_launch *how, cl_mem x, cl_sampler s, float *host, m_A a, m_B b, cl_float4 v) {)",
                {"m_saxpy(how, 2.0, x, x)", "m_shapes(how, a, x, m_ON, v)", "m_draw(how, x, x, s)"},
                {{"m_saxpy(how, 2, x)", "too few arguments"},
                 {"m_saxpy(how, 2, x, x, x)", "too many arguments"},
                 {"m_saxpy(how, x, x, x)", "'cl_float'"},
                 {"m_saxpy(how, 2, host, x)", "'float *'"},
                 {"m_saxpy(how, 2, &x, x)", "'cl_mem'"},
                 {"m_saxpy_bind((kb_bound **)0, 2, host, x)", "'float *'"},
                 {"m_saxpy_with(how, &(m_saxpy_args){.x = host})", "'float *'"},
                 {"m_count(how, *host, 64)", "conversion"},
                 {"m_shapes(how, b, x, m_ON, v)", "'m_B'"},
                 {"m_shapes(how, x, x, m_ON, v)", "'m_A'"},
                 {"m_cells(how, a, b, x)", "'m_Cell'"},
                 {"m_shapes(how, a, x, b, v)", "'m_Mode'"},
                 {"m_shapes(how, a, x, m_ON, 1.0f)", "'cl_float4'"},
                 {"m_draw(how, x, x, x)", "'cl_sampler'"}});
}

} // namespace kernelbind::test
