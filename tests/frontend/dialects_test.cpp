#include "snippet.hpp"

using namespace kernelbind;
using namespace kernelbind::test;
using ir::Dialect;

TEST_CASE("Intel channels, and who uses them") {
  const std::string source = R"(
typedef struct { int id; float v[2]; } Packet;
channel int counts __attribute__((depth(4))), flags;
channel Packet lanes[2][2];
#define DECLARE(name) channel unsigned int name;
DECLARE(made)
channel struct Pair { int a, b; } pairs;
void forward(channel int to, int value) { write_channel_altera(to, value); }
void relay(channel int to) { forward(to, read_channel_intel(made)); }
kernel void source(global const int *in) {
  relay(counts);
  write_channel_intel(lanes[get_compute_id(0)][1], (Packet){*in, {1, 2}});
}
kernel void sink(global float *out) {
  bool valid;
  *out = read_channel_nb_intel(lanes[0][1], &valid).v[1] + __fpga_reg(read_channel_intel(pairs).a);
  while (!write_channel_nb_intel(flags, 1)) mem_fence(CLK_CHANNEL_MEM_FENCE);
}
)";
  const std::string standard = GENERATE("-cl-std=CL1.2", "-cl-std=CL2.0");
  const ir::Program program = Snippet(source, {standard}).program();
  CHECK(program.dialect == Dialect::Intel);
  CHECK(program.source == "#line 1 \"k.cl\"\n" + source);
  CHECK(program.final_macros == Strings{"DECLARE"});
  CHECK(program.kernels[0].channels_read == Strings{"made"});
  CHECK(program.kernels[0].channels_written == Strings{"counts", "lanes"});
  CHECK(program.kernels[1].channels_read == Strings{"lanes", "pairs"});
  CHECK(program.kernels[1].channels_written == Strings{"flags"});
  CHECK(program.kernels[1].parameters[0].access == ir::Access::Write);
}

TEST_CASE("Intel's attributes that bind the host") {
  const ir::Program program = Snippet(R"(
enum { WIDE = 32 };
#define TASK __attribute__((max_global_work_dim(0)))
TASK __attribute__((autorun, num_compute_units(2, 3))) kernel void a(void) {}
__attribute__((max_work_group_size(WIDE, 2 * 2, 1), uses_global_work_offset(0))) kernel void b(void) {}
__attribute__((__max_work_group_size__(128))) kernel void c(global int *, local int *);
kernel void c(global __attribute__((buffer_location("DDR"))) int *g,
              local int *l __attribute__((local_mem_size(512)))) {
  int __attribute__((register)) r[2], __attribute__((numbanks(2), memory("MLAB"))) m[4];
#pragma ivdep array(g)
#pragma ii 1
  for (int i = 0; i < 2; ++i) g[i] = 0;
}
)")
                                  .program();
  CHECK(program.dialect == Dialect::Intel);
  const auto &kernels = program.kernels;
  CHECK((kernels[0].autorun && kernels[0].single_work_item && !kernels[0].forbids_offset));
  CHECK(kernels[0].compute_units == ir::Extent{2, 3, 1});
  CHECK((!kernels[1].autorun && !kernels[1].single_work_item && kernels[1].forbids_offset));
  CHECK(kernels[1].max_group_size == ir::Extent{32, 4, 1});
  CHECK(kernels[2].max_group_items == 128U);
  CHECK(kernels[2].parameters[0].buffer_location == "DDR");
  CHECK(kernels[2].parameters[1].local_mem_size == 512U);
  CHECK_THAT(Snippet("__attribute__((max_work_group_size(N))) kernel void k(void) {}").errors(),
             contains("'max_work_group_size' needs a constant"));
}

TEST_CASE("Intel's integers of any width are for bodies") {
  CHECK(Snippet("kernel void k(global int *o) { ap_uint<(3 > 2) + 8> v = *o; *o = v >> 1; }")
            .program()
            .dialect == Dialect::Intel);
  const std::string include = "#include \"ihc_apint.h\"\n";
  CHECK_THAT(Snippet(include + "kernel void k(uint16_t n) { int5_t v = n; }").program().source,
             contains(include));
  CHECK_THAT(Snippet(include + "kernel void k(global int5_t *p) {}").errors(),
             contains("arbitrary width"));
  CHECK_THAT(Snippet("struct S { ap_int<9> v; }; kernel void k(struct S s) {}").errors(),
             contains("arbitrary width"));
}

TEST_CASE("ordinary code may use a dialect's words") {
  const std::string source = GENERATE(
      "kernel void k(global int *o, const int channel) { o[channel] = channel * 2; }",
      "typedef struct { int channel; } channel; channel f(channel c) { channel d = c; return d; } "
      "kernel void k(channel c) {}",
      "struct channel { int a; }; kernel void k(global struct channel *c) { struct channel const d "
      "= *c; }",
      "#define channel unsigned int\nkernel void k(channel c) {}",
      "#ifdef channel\nconstant int x = 1;\n#endif\nkernel void k(int pipe, int autorun, int "
      "ap_int) { pipe = ap_int < 1 && autorun > 2; }",
      "// channel int c;\nint local_mem_size(int n) { return n; } kernel void k(void) { "
      "printf(\"channel int c;\"); }",
      "#ifdef FPGA\nchannel int c;\n__attribute__((autorun))\n#endif\nkernel void k(void) {}");
  CAPTURE(source);
  CHECK(Snippet(source).program().dialect == Dialect::Standard);
  CHECK(Snippet(source).in(Dialect::Intel).program().dialect == Dialect::Intel);
}

TEST_CASE("a dialect is found in an included file") {
  CHECK(Snippet("#include \"c.h\"\nkernel void k(void) {}")
            .with("c.h", "channel int c;")
            .program()
            .dialect == Dialect::Intel);
  CHECK(Snippet("kernel void k(void) {}", {"-include", "c.h"})
            .with("c.h", "channel int c;")
            .program()
            .dialect == Dialect::Intel);
  CHECK(
      Snippet("#define FILE \"c.h\"\n#include FILE\nkernel void k(void) { read_channel_intel(c); }")
          .with("c.h", "channel int c;")
          .kernel()
          .channels_read == Strings{"c"});
}

TEST_CASE("Xilinx pipes, attributes and labels") {
  const std::string source = R"(
pipe int4 first __attribute__((xcl_reqd_pipe_depth(16)));
pipe float second __attribute__((xcl_reqd_pipe_depth(32)));
kernel __attribute__((reqd_work_group_size(1, 1, 1))) __attribute__((xcl_dataflow))
void k(global int4 *out, global float *in) {
  local int tile[8] __attribute__((xcl_array_partition(cyclic, 2, 1)));
  __attribute__((xcl_pipeline_loop(1))) __attribute__((opencl_unroll_hint(2)))
  rows: for (int i = 0; i < 4; ++i) read_pipe_block(first, out + i);
  __attribute__((xcl_dependence(variable="tile", type="inter", dependent="false")))
  for (int i = 0; i < 4; ++i) while (write_pipe(second, &in[i]) != 0);
#pragma unroll
  columns: for (int i = 0; i < 4; ++i) tile[i] = 0;
}
)";
  const ir::Program program = Snippet(source).program();
  CHECK(program.dialect == Dialect::Xilinx);
  CHECK(program.source == "#line 1 \"k.cl\"\n" + source);
  const ir::Kernel &kernel = program.kernels.at(0);
  CHECK(kernel.required_group_size == ir::Extent{1, 1, 1});
  CHECK(kernel.channels_read == Strings{"first"});
  CHECK(kernel.channels_written == Strings{"second"});
  CHECK(kernel.parameters[0].access == ir::Access::Write);
  CHECK(kernel.parameters[1].access == ir::Access::Read);
}

TEST_CASE("a portable file may have Xilinx's pipes in one branch and OpenCL's in another") {
  const ir::Program program =
      Snippet("#ifdef XILINX\npipe int p;\nkernel void k(global int *out)\n#else\n"
              "kernel void k(global int *out, pipe int p)\n#endif\n{ read_pipe(p, out); }",
              {"-cl-std=CL2.0"})
          .program();
  CHECK(program.dialect == Dialect::Standard);
  CHECK(program.kernels.at(0).parameters.at(1).kind == ir::ParameterKind::Pipe);
}

TEST_CASE("TI's types, outside functions and 32-bit addresses") {
  Snippet snippet(R"(#include <stdint.h>
struct Job { uint8_t tag; size_t count; };
kernel void k(global struct Job *job, global int16_t *data) {
  EdmaMgr_Handle handle = EdmaMgr_alloc(2);
  short2 pair = *(short2 *)data;
  __cache_l2_flush();
  transform_in_c(data, __core_num());
})");
  const ir::Program program = snippet.in(Dialect::Ti).program();
  const auto &parameters = program.kernels.at(0).parameters;
  CHECK(program.types[parameters[0].type].size == 8);
  CHECK(parameters[1].access == ir::Access::ReadWrite);
  CHECK_THAT(program.source, contains("#include <stdint.h>"));
  CHECK_THAT(Snippet("kernel void k(global int *p) { *p = N; }").in(Dialect::Ti).errors(),
             contains("undeclared identifier 'N'"));
  CHECK_THAT(Snippet("kernel void k(uint32_t n) {}").errors(), contains("--dialect ti"));
}

TEST_CASE("TI's size_t and its kin are parameters of 32 bits") {
  const auto [name, scalar] =
      GENERATE(table<std::string, ir::Scalar>({{"size_t", ir::Scalar::UInt},
                                               {"ptrdiff_t", ir::Scalar::Int},
                                               {"intptr_t", ir::Scalar::Int},
                                               {"uintptr_t", ir::Scalar::UInt}}));
  const std::string source = "typedef T count; struct S { char c; T n; };\n"
                             "kernel void k(T a, count b, struct S s, global T *p) {}";
  const ir::Program program = Snippet(source, {"-DT=" + name}).in(Dialect::Ti).program();
  const auto &parameters = program.kernels.at(0).parameters;
  for (const int index : {0, 1, 3})
    CHECK(std::get<ir::Scalar>(program.types[parameters[index].type].shape) == scalar);
  CHECK(program.types[parameters[2].type].size == 8);
  CHECK(parameters[0].written_type == name);
  CHECK(parameters[3].written_type == "global " + name + " *");
  CHECK_THAT(Snippet(source, {"-DT=" + name}).errors(), contains("cannot be used as the type"));
}

TEST_CASE("TI takes variadic prototypes") {
  const std::string source = "int report(const char *text, ...);\nint printf(const char *, ...);\n"
                             "kernel void k(global int *p) { report(\"%p\", p); printf(\"\"); }";
  CHECK(Snippet(source).in(Dialect::Ti).kernel().parameters[0].access == ir::Access::ReadWrite);
  CHECK_THAT(Snippet(source).errors(), contains("variadic"));
}

TEST_CASE("an error shows the user's text, not a stand-in") {
  CHECK_THAT(Snippet("channel Missing c;").errors(),
             contains("k.cl:1:9: error: unknown type name 'Missing'\nchannel Missing c;\n"));
}

TEST_CASE("signatures only") {
  const std::string body = "kernel void a(int n) { nonsense (; }\n";
  CHECK(kernel_names(Snippet(body + "kernel void b(void) {}").signatures_only().program()) ==
        Strings{"a", "b"});
  CHECK_THAT(Snippet(body).errors(), contains("--signatures-only"));
  CHECK_THAT(Snippet(body + "kernel void b(Unknown u) {}").signatures_only().errors(),
             contains("unknown type name 'Unknown'"));
  CHECK_THAT(
      Snippet("kernel void a(void) { {\n}\nkernel void b(void) {}").signatures_only().errors(),
      contains("expected '}'"));
}
