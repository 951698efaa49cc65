#include "snippet.hpp"

#include <thread>

using namespace kernelbind;
using namespace kernelbind::test;
using Kind = ir::ParameterKind;

namespace {

const ir::Type &type_of(const ir::Program &program, std::size_t parameter) {
  return program.types.at(program.kernels.at(0).parameters.at(parameter).type);
}

/// `size/alignment: member@offset ...`
std::string layout(const std::string &definition) {
  const ir::Program program = Snippet(definition + " kernel void k(global T *t) {}").program();
  const ir::Type &type = type_of(program, 0);
  std::string text = std::to_string(type.size) + '/' + std::to_string(type.alignment) + ':';
  for (const ir::Field &field : std::get<ir::Record>(type.shape).fields)
    text += ' ' + field.name + '@' + std::to_string(field.offset);
  return text;
}

} // namespace

TEST_CASE("every kind of parameter") {
  struct Row {
    const char *declaration;
    Kind kind;
    const char *written, *device;
    std::uint64_t size;
  };
  const Row rows[] = {
      {"unsigned x", Kind::Value, "unsigned int", "uint", 4},
      {"const real x", Kind::Value, "const real", "float", 4},
      {"signed char x", Kind::Value, "signed char", "signed char", 1},
      {"short3 x", Kind::Value, "short3", "short3", 8},
      {"enum Mode x", Kind::Value, "enum Mode", "enum Mode", 4},
      {"global const real *x", Kind::Global, "global const real *", "__global const float *", 4},
      {"volatile __global int *x", Kind::Global, "global volatile int *", "__global volatile int *",
       4},
      {"Row x", Kind::Global, "Row", "__global float *", 4},
      {"global int x[]", Kind::Global, "global int *", "__global int *", 4},
      {"global void *x", Kind::Global, "global void *", "__global void *", 0},
      {"global half *x", Kind::Global, "global half *", "__global half *", 2},
      {"global bool *x", Kind::Global, "global bool *", "__global bool *", 1},
      {"global size_t *x", Kind::Global, "global size_t *", "__global ulong *", 8},
      {"global atomic_uint *x", Kind::Global, "global atomic_uint *", "__global atomic_uint *", 4},
      {"global struct Opaque *x", Kind::Global, "global struct Opaque *",
       "__global struct Opaque *", 0},
      {"global int *global *x", Kind::Global, "global int *global *", "__global int *__global *",
       8},
      {"constant float3 (*x)[2][3]", Kind::Constant, "constant float3 (*)[2][3]",
       "__constant float3 (*)[2][3]", 96},
      {"local double2 *x", Kind::Local, "local double2 *", "__local double2 *", 16},
      {"image1d_buffer_t x", Kind::Image, "read_only image1d_buffer_t",
       "__read_only image1d_buffer_t", 0},
      {"read_write image3d_t x", Kind::Image, "read_write image3d_t", "__read_write image3d_t", 0},
      {"sampler_t x", Kind::Sampler, "sampler_t", "sampler_t", 0},
      {"write_only pipe int2 x", Kind::Pipe, "write_only pipe int2", "__write_only pipe int2", 8}};
  const std::string standard = GENERATE("-cl-std=CL2.0", "-cl-std=CL3.0");
  for (const Row &row : rows) {
    CAPTURE(standard, row.declaration);
    const std::string source = "typedef float real; typedef global real *Row; enum Mode {A}; "
                               "struct Opaque; kernel void k(" +
                               std::string(row.declaration) + ") {}\n";
    const ir::Program program = Snippet(source, {standard}).program();
    const ir::Parameter &parameter = program.kernels.at(0).parameters.at(0);
    CHECK(parameter.name == "x");
    CHECK(parameter.kind == row.kind);
    CHECK(parameter.written_type == row.written);
    CHECK(parameter.device_spelling == row.device);
    CHECK(type_of(program, 0).size == row.size);
    // The spelling declares the same kernel again.
    Snippet(source + "kernel void k(" + parameter.device_spelling + ");", {standard}).program();
  }
}

TEST_CASE("every image type") {
  const char *names[] = {"1d",
                         "1d_array",
                         "1d_buffer",
                         "2d",
                         "2d_array",
                         "2d_depth",
                         "2d_array_depth",
                         "2d_msaa",
                         "2d_array_msaa",
                         "2d_msaa_depth",
                         "2d_array_msaa_depth",
                         "3d"};
  for (int i = 0; i < 12; ++i)
    CHECK(Snippet(std::string("kernel void k(image") + names[i] + "_t i) {}")
              .kernel()
              .parameters[0]
              .image == static_cast<ir::ImageKind>(i));
}

TEST_CASE("layouts are the device's") {
  CHECK(layout("typedef struct { float3 a, b; float c; } T;") == "48/16: a@0 b@16 c@32");
  CHECK(layout("typedef struct { long a; char b; } T;") == "16/8: a@0 b@8");
  CHECK(layout("typedef struct { bool a, b; size_t c; } T;") == "16/8: a@0 b@1 c@8");
  CHECK(layout("typedef struct __attribute__((packed)) { char a; long b; } T;") == "9/1: a@0 b@1");
  CHECK(layout("#pragma pack(2)\ntypedef struct { char a; int b; } T;") == "6/2: a@0 b@2");
  CHECK(layout("typedef int __attribute__((aligned(64))) I; typedef struct { char a; I b; } T;") ==
        "128/64: a@0 b@64");
  CHECK(layout("typedef union { char a[5]; int b; } T;") == "8/4: a@0 b@0");
  CHECK(layout("typedef struct { char a; union { int b; short c; }; } T;") == "8/4: a@0 @4");
  CHECK(layout("typedef struct { int n; float rest[]; } T;") == "4/4: n@0 rest@4");
  CHECK(layout("typedef struct N { global struct N *next; int v; } T;") == "16/8: next@0 v@8");
  CHECK(layout("typedef const struct { int a; } T;") == "4/4: a@0");
}

TEST_CASE("types come after their parts, with the typedefs that lead to them") {
  const ir::Program program = Snippet("typedef int Unused; typedef uchar Byte; typedef Byte Code;\n"
                                      "typedef struct { Code c[2]; } Inner;\n"
                                      "typedef struct Outer { Inner i; } Other;\n"
                                      "kernel void k(Other o, global Inner *i) {}")
                                  .program();
  Strings spellings, aliases;
  for (const ir::Type &type : program.types)
    spellings.push_back(type.device_spelling);
  for (const ir::Alias &alias : program.aliases)
    aliases.push_back(alias.name + '=' + spellings.at(alias.type));
  CHECK(spellings == Strings{"uchar", "uchar[2]", "Inner", "struct Outer"});
  CHECK(aliases == Strings{"Byte=uchar", "Code=uchar", "Other=struct Outer"});
  CHECK(type_of(program, 0).name == "Outer");
  CHECK(type_of(program, 0).location.line == 3);
}

TEST_CASE("enumerators keep their values") {
  const auto values = [](const std::string &body) {
    const auto program = Snippet("enum E {" + body + "}; kernel void k(enum E e) {}").program();
    const auto &type = std::get<ir::Enum>(type_of(program, 0).shape);
    return std::pair(type.underlying, type.enumerators.back().value);
  };
  CHECK(values("A = 4, B") == std::pair(ir::Scalar::UInt, std::int64_t{5}));
  CHECK(values("A = -2") == std::pair(ir::Scalar::Int, std::int64_t{-2}));
  CHECK(values("A = 0xffffffffu") == std::pair(ir::Scalar::UInt, std::int64_t{0xffffffff}));
  CHECK(values("A = 1L << 40") == std::pair(ir::Scalar::ULong, std::int64_t{1} << 40));
}

TEST_CASE("kernels are found wherever they are made") {
  const ir::Program program = Snippet("#define MAKE(T) kernel void fill_##T(global T *p) {}\n"
                                      "kernel void late(int declared);\n"
                                      "#include \"sub/more.h\"\n"
                                      "MAKE(int) MAKE(char)\n"
                                      "void helper(void) {}\n"
                                      "void late(int defined) {}\n")
                                  .with("sub/more.h", "\n__kernel void included() {}")
                                  .program();
  REQUIRE(kernel_names(program) == Strings{"included", "fill_int", "fill_char", "late"});
  CHECK(program.kernels[0].location.file == "sub/more.h");
  CHECK(program.kernels[0].location.line == 2);
  CHECK(program.kernels[2].location.line == 4);
  CHECK(program.kernels[3].parameters[0].name == "defined");
}

TEST_CASE("doc comments") {
  const auto doc = [](const std::string &lead) {
    return Snippet(lead + "kernel void k(void) {}").kernel().doc;
  };
  CHECK(doc("/// One.\n/// Two.\n") == "One.\nTwo.");
  CHECK(doc("/**\n * One.\n *\n * Two.\n */\n") == "One.\n\nTwo.");
  CHECK(doc("// Plain.\n") == "Plain.");
  CHECK(doc("/// Sized.\n__attribute__((reqd_work_group_size(1, 1, 1)))\n") == "Sized.");
  CHECK(doc("/// Declared.\nkernel void k(void);\n") == "Declared.");
  CHECK(doc("// Licence.\n\n").empty());
  CHECK(doc("/// Another's.\nvoid f(void);\n").empty());
  CHECK(doc("constant int n = 1; // Trailing.\n").empty());
}

TEST_CASE("flags set macros, and those for the driver are kept") {
  const ir::Program program =
      Snippet(
          "#define KEPT\n#define GONE\n#undef GONE\n"
          "__attribute__((reqd_work_group_size(N, 2, 1))) kernel void k(T x) {}",
          {"-D", "T=unsigned int", "-DN=4", "-DN=8", "-I", "inc", "-cl-mad-enable", "-DX", "-UX"})
          .program();
  CHECK(program.options == Strings{"-DT=unsigned int", "-DN=8", "-cl-mad-enable"});
  CHECK(program.final_macros == Strings{"KEPT", "N", "T"});
  CHECK(program.kernels[0].required_group_size == ir::Extent{8, 2, 1});
  CHECK(program.kernels[0].parameters[0].device_spelling == "uint");
}

TEST_CASE("a header shared with the host takes the device's branch") {
  const std::string header =
      "#ifdef __OPENCL_VERSION__\ntypedef int4 V;\n#else\n#include <CL/cl.h>\n#endif\n";
  CHECK(Snippet(header + "kernel void k(V v) {}").kernel().parameters[0].device_spelling == "int4");
}

TEST_CASE("double is noted where it is declared, and not for literals") {
  const auto uses = [](const std::string &source) { return Snippet(source).kernel().uses_fp64; };
  CHECK(uses("typedef struct { double2 d[2]; } S; kernel void k(global S *s) {}"));
  CHECK(uses("float f(float x) { double d = x; return d; } kernel void k(float x) { f(x); }"));
  CHECK_FALSE(uses("double f(void) { double d; } kernel void k(global float *x) { *x *= 0.5; }"));
}

TEST_CASE("kernels without a wrapper are named in warnings") {
  const std::string both =
      "#ifdef A\nkernel void a(void) {}\n#else\nkernel void b(void) {}\n#endif\n";
  CHECK_THAT(
      Snippet(both).warnings(),
      contains("k.cl:2:13: warning: kernel 'a' gets no wrapper: it is hidden behind '#ifdef A'"));
  CHECK_THAT(Snippet(both, {"-DA"}).warnings(), contains("'#else' of '#ifdef A'"));
  CHECK(Snippet(both, {"-w"}).warnings().empty());
  CHECK_THAT(
      Snippet("#if B\n#include \"b.h\"\n#endif\n").with("b.h", "kernel void b(void) {}").warnings(),
      contains("kernel 'b' gets no wrapper"));
  CHECK_THAT(Snippet("#define MAKE(n) kernel void n(void) {}\nMAKE(a)\n#ifdef B\nMAKE(b)\n#endif\n")
                 .warnings(),
             contains("k.cl:4:1: warning: the kernels of macro 'MAKE' get no wrappers"));
  CHECK_THAT(
      Snippet("#define KERNEL __kernel\n#ifdef B\nKERNEL void b(void) {}\n#endif\n").warnings(),
      contains("kernel 'b' gets no wrapper"));
  CHECK(Snippet("#if A\nkernel void k(int i) {}\n#else\nkernel void k(char c) {}\n#endif\n"
                "#if 0\nkernel void dead(void) {}\n#endif\n")
            .warnings()
            .empty());
  CHECK_THAT(Snippet("kernel void k(void);").warnings(), contains("declared and not defined"));
  CHECK_THAT(Snippet("").warnings(), contains("k.cl: warning: the file defines no kernel"));
}

TEST_CASE("a variable may have the name of a built-in function that is also called") {
  const std::string source =
      "kernel void a(global float *p) { *p = step(*p, 1.0f); int step = 1; }\n"
      "kernel void b(global float4 *p, int length) { *p = step(*p, *p) * length; }\n"
      "kernel void c(global float4 *p) { p->x = length(*p); }\n";
  CHECK(kernel_names(Snippet(source).program()) == Strings{"a", "b", "c"});
  CHECK_THAT(Snippet(source + "void d(void) { step(1.0f); }").errors(),
             contains("no matching function"));
}

TEST_CASE("Clang's warnings appear only on request") {
  const std::string source = "kernel void k(void) { int unused; }";
  CHECK(Snippet(source).warnings().empty());
  CHECK_THAT(Snippet(source, {"-Wall"}).warnings(), contains("warning: unused variable"));
  CHECK_THAT(Snippet(source, {"-Wall", "-Werror"}).errors(), contains("error: unused variable"));
}

TEST_CASE("several threads parse at once") {
  std::vector<frontend::Result> results(4);
  {
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < results.size(); ++i)
      threads.emplace_back([&, i] {
        results[i] = frontend::parse(
            Snippet("kernel void K(void) {}", {"-DK=k" + std::to_string(i)}).request);
      });
  }
  for (std::size_t i = 0; i < results.size(); ++i)
    CHECK(kernel_names(results[i].program.value()) == Strings{"k" + std::to_string(i)});
}
