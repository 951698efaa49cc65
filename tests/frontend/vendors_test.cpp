// Inline assembly, vendors' types, and files that need a vendor's branch.
#include "ir/spelling.hpp"
#include "snippet.hpp"

using namespace kernelbind;
using namespace kernelbind::test;

namespace {

std::string access_of(const Snippet &snippet) {
  std::string text;
  for (const ir::Parameter &parameter : snippet.kernel().parameters)
    text += (text.empty() ? "" : " ") + std::string(ir::spelling(parameter.access));
  return text;
}

/// A kernel in which `code` may use `p`, beside a pointer that is read and one that is written.
Snippet beside_copy(const std::string &code, const std::string &before = "", Strings flags = {}) {
  return Snippet(before +
                     "\nkernel void k(global const int *p, global const int *in, global int *out) {"
                     "\nint x = *in, y; ulong wide; float real; int4 lanes;\n" +
                     code + "\n*out = x;\n}",
                 std::move(flags));
}

const std::string sub_group_branches = "#ifdef cl_intel_required_subgroup_size\n#define LANES 8\n"
                                       "#elif defined(cl_qcom_reqd_sub_group_size)\n"
                                       "#define LANES 128\n#endif\n";
const std::string wide_pragma = "#pragma OPENCL EXTENSION cl_qcom_extra_vector_types : enable\n";

} // namespace

TEST_CASE("assembly parses with any keyword, constraint and clobber") {
  const std::string code = GENERATE(
      R"(asm("mov.u32 %0, %laneid;" : "=r"(y));)", R"(asm volatile("bar.sync 0;" ::: "memory");)",
      R"(__asm volatile("cvt.rn.f32.u64 %0, %1;" : "=f"(real) : "l"(wide));)",
      R"(__asm__ __volatile__("v_add_co_u32 %0, vcc, %1, %2" : "=&v"(y) : "s"(x), "I"(x) : "vcc");)",
      R"(asm("s_nop 0" : "+{v[0:1]}"(wide), "=v"(lanes.x) : "1"(real) : "v7", "exec", "scc");)",
      R"(asm("{ .reg .pred q; @q mov.b32 %[to], %1; }" : [to] "=" "r"(y) : "n"(x > 0 ? 1 : 2));)",
      R"(if (x) asm("trap;"); else asm("exit;"); do asm("%=:"); while (0); again: asm("");)",
      R"(asm("" : "=v"(y) : "v"(({ asm("" : "=s"(x)); x; })) : "m0");)",
      R"(asm goto("bra %l0;" :::: done); done:;)", R"(asm("" :: "v"(*p + 1), "vm"(x + 1));)");
  const std::string language = GENERATE("-cl-std=CL1.2", "-cl-std=CL3.0");
  CAPTURE(code, language);
  CHECK(access_of(beside_copy(code, "", {language})) == "read read write");
  CHECK(access_of(beside_copy(code, "", {"-cl-std=CLC++2021"})) == "read read read_write");
}

TEST_CASE("macros may make any part of assembly") {
  const std::string macros = "#define ASM asm volatile\n#define OUT(kind, to) \"=\" #kind(to)\n"
                             "#define LOP(to, table) asm(\"lop3 %0, \" #table : \"=v\"(to))\n";
  const Snippet snippet = beside_copy(R"(ASM("%x" : OUT(v, y) :: CLOBBER); LOP(y, 0x96);)", macros,
                                      {"-DCLOBBER=\"vcc\""});
  CHECK(access_of(snippet) == "read read write");
  CHECK_THAT(snippet.program().source, contains(macros));
  CHECK(beside_copy("", R"(asm(".global .u32 n;"); int f(int) asm("g");)").kernel().name == "k");
}

TEST_CASE("assembly may write through what it names, and nothing else") {
  const std::string code =
      GENERATE(R"(asm("st.u32 [%0], 1;" :: "l"(p));)", R"(asm("" :: "v"(p + 1));)",
               R"(asm("" :: "l"((ulong)p));)", R"(asm("" :: "m"(p[2]));)",
               R"(asm("" :: "l"(&p[2]));)", R"(wide = (ulong)p; asm("" :: "l"(wide + 4));)",
               R"(global const int *q = p; asm("" : "+l"(q));)", "store((ulong)p);", "STORE(*p);");
  const std::string before = "void store(ulong at) { asm(\"st.u32 [%0], 1;\" :: \"l\"(at)); }\n"
                             "#define STORE(at) asm(\"\" :: \"m\"(at))";
  CAPTURE(code);
  CHECK(access_of(beside_copy(code, before)) == "read_write read write");
  CHECK(access_of(beside_copy("#ifdef __NV_CL_C_VERSION\n" + code + "\n#endif", before)) ==
        "read_write read write");
  CHECK(access_of(beside_copy(code, before, {"-cl-std=CLC++2021"})).starts_with("read_write"));
}

TEST_CASE("a stored pointer stays const beside assembly that can get no address") {
  const auto after_storing = [](const std::string &code) {
    return access_of(beside_copy("global const int *both[] = {p, p};" + code,
                                 "ulong number(global const int *q) { return (ulong)q; }"));
  };
  CHECK(after_storing(R"(asm("bar.sync 0;" ::: "memory");)") == "read read write");
  CHECK(after_storing(R"(asm("" : "+l"(wide) : "r"(both[1][0]));)") == "read read write");
  const std::string code = GENERATE(
      R"(asm("" :: "l"(both[1]));)", R"(asm("" : "+l"(both[1]));)", R"(asm("" :: "l"(both));)",
      R"(asm("" :: "m"(*both[1]));)", R"(y = number(both[1]); asm("" : "+r"(y));)",
      R"(asm("" :: "v"(as_uint2(both[1]).x));)",
      R"(asm("" :: "l"(both[1] - (global const int *)0));)", R"(asm("" :: "l"(*(ulong *)both));)");
  CAPTURE(code);
  CHECK(after_storing(code) == "read_write read write");
}

TEST_CASE("assembly in a function that is judged by its tokens") {
  Snippet snippet = beside_copy(R"(asm("" :: "m"(*p)); x += in[1];)");
  CHECK(access_of(snippet.signatures_only()) == "read_write read read_write");
}

TEST_CASE("asm is still a name where it is declared as one") {
  CHECK(access_of(Snippet("kernel void k(global int *asm) { asm[0] = 1; asm++; }")) == "write");
  CHECK(access_of(Snippet("kernel void k(global int *asm) {\n#ifdef A\nasm[0] = 1;\n#endif\n}")) ==
        "read_write");
  CHECK(access_of(beside_copy("asm(1); struct { int a, asm; } s; s.asm = 1;",
                              "void asm(int n) {}")) == "read read write");
  CHECK(beside_copy("asm s;", "typedef struct { int n; } asm;").kernel().name == "k");
}

TEST_CASE("a mistake in an operand is still an error") {
  CHECK_THAT(beside_copy(R"(asm("" : "=v"(absent));)").errors(), contains("'absent'"));
  CHECK_THAT(beside_copy(R"(asm("" : "=v"(x + 1));)").errors(), contains("lvalue"));
  CHECK_THAT(beside_copy(R"(asm("" : "=v"(x);)").errors(), contains("expected ')'"));
}

TEST_CASE("Qualcomm's vectors of 32 elements") {
  const Snippet halves = beside_copy("float32 v = (float32)(0); short32 h; x = v.hi.lo.s7 + h.sf;",
                                     wide_pragma + "typedef uint uint32;");
  CHECK(access_of(halves) == "read read write");
  CHECK(halves.warnings() == "");
  CHECK(access_of(beside_copy("float32 v; v.sv = v.sg; convert_half32(v);", wide_pragma)) ==
        "read read read_write");
  CHECK_THAT(beside_copy("float32 v; v.sw = 0;", wide_pragma).errors(), contains("component"));
  CHECK_THAT(beside_copy("lanes.sg = 0;").errors(), contains("component"));
  CHECK_THAT(beside_copy("float32 v;").errors(),
             contains("cl_qcom_extra_vector_types") && !contains("-D float32"));
  CHECK_THAT(Snippet(wide_pragma + "kernel void k(global float32 *p) {}").errors(), contains("32"));
  CHECK(Snippet(wide_pragma + "typedef float float32; kernel void k(float32 x) {}").warnings() ==
        "");
}

TEST_CASE("a file that needs a vendor's branch is parsed under it") {
  const Snippet snippet = beside_copy(repeat("x += LANES;\n", 50), sub_group_branches);
  CHECK(access_of(snippet) == "read read write");
  CHECK_THAT(snippet.warnings(), contains("warning: ") && contains("Intel's devices") &&
                                     contains("cl_intel_required_subgroup_size") &&
                                     !contains("error"));
  CHECK(snippet.program().options.empty());
  CHECK_THAT(snippet.program().source, !contains("#define cl_intel"));
  CHECK(beside_copy("x = LANES;", sub_group_branches, {"-w"}).warnings() == "");
  CHECK(beside_copy("", sub_group_branches).warnings() == "");
  CHECK_THAT(beside_copy("x = LANES;", sub_group_branches, {"-Ucl_intel_required_subgroup_size"})
                 .warnings(),
             contains("Qualcomm's"));
  CHECK_THAT(beside_copy("", "#ifndef __AMDGCN__\n#error not for this device\n#endif").warnings(),
             contains("AMD's"));
  CHECK_THAT(beside_copy("ROW v;", "#ifdef cl_arm_printf\n#endif\n#if cl_qcom_perf_hint\n" +
                                       wide_pragma + "#define ROW float32\n#endif")
                 .warnings(),
             contains("Qualcomm's"));
}

TEST_CASE("the branches of other vendors still count for access modes") {
  const std::string code = "x = LANES;\n#ifndef cl_intel_required_subgroup_size\n"
                           "*(global int *)p = 1;\n#endif";
  CHECK(access_of(beside_copy(code, sub_group_branches)) == "read_write read write");
}

TEST_CASE("errors are those of the branch that suits the file") {
  CHECK_THAT(beside_copy("x = LANES + misspelt;", sub_group_branches).errors(),
             contains("'misspelt'") && contains("Intel's") && !contains("'LANES'"));
  CHECK_THAT(beside_copy("x = misspelt;", sub_group_branches).errors(), !contains("Intel's"));
  const std::size_t count = GENERATE(50, 20'000);
  const std::string errors = beside_copy(repeat("x = 1 1;\n", count), sub_group_branches).errors();
  CHECK_THAT(errors, contains("further errors are not shown"));
  CHECK(std::ranges::count(errors, '\n') < 100);
}

TEST_CASE("the note names the branch that defines a macro") {
  const std::string branches = "#if defined(WIDE) && WIDE\n#define LANES 64\n#endif";
  CHECK_THAT(beside_copy("x = LANES;", branches).errors(),
             contains("k.cl defines 'LANES' under '#if defined(WIDE) && WIDE'"));
  CHECK(beside_copy("x = LANES;", branches, {"-DWIDE"}).warnings() == "");
  CHECK_THAT(beside_copy("x = LANES;", "#if 0\n#define LANES 1\n#endif").errors(),
             contains("-D LANES"));
}
