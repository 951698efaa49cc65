#include "ir/spelling.hpp"
#include "snippet.hpp"

using namespace kernelbind;
using namespace kernelbind::test;

namespace {

std::string modes(const Snippet &snippet) {
  std::string text;
  for (const ir::Parameter &parameter : snippet.kernel().parameters)
    text += (text.empty() ? "" : " ") + std::string(ir::spelling(parameter.access));
  return text;
}

/// The modes of `a` and `b`.
std::string of_body(const std::string &body, const std::string &before = "") {
  return modes(Snippet(before + "\nkernel void k(global int *a, global int *b) {\n" + body + "\n}",
                       {"-cl-std=CL2.0"}));
}

std::string of_const(const std::string &body, const std::string &before = "") {
  return modes(Snippet(before + "\nkernel void k(global const int *a) {\n" + body + "\n}"));
}

} // namespace

TEST_CASE("loads and stores") {
  CHECK(of_body("b[0] = a[0];") == "read write");
  CHECK(of_body("*(b + *a) += 1;") == "read read_write");
  CHECK(of_body("0[a]++; *b++ = 1;") == "read_write write");
  CHECK(of_body("if (a && a != b) b[a - b] = sizeof(*a = 1);") == "read write");
  CHECK(of_body("((global int4 *)b)->x = ((global int4 *)a)[1][2];") == "read write");
  CHECK(of_body("((global S *)b)->v[1] = (*(global S *)a).v[0];",
                "typedef struct { int v[2]; } S;") == "read write");
  CHECK(of_body("*(global S *)b = *(global S *)a;", "typedef struct { int v[2]; } S;") ==
        "read write");
}

TEST_CASE("pointers are followed through variables and functions") {
  CHECK(of_body("global int *p = &a[1], *q; q = p + 1; *q = *b;") == "write read");
  CHECK(of_body("*(*a ? a : b) = 1;") == "read_write write");
  CHECK(of_body("int *p = a, *q = a; for (;;) { *q = 1; q = p; p = b; }") == "write write");
  CHECK(of_body("*(a = b) = 1;") == "write write");
  CHECK(of_body("copy(b, a);",
                "void set(int *p, int v) { *p = v; }"
                "void copy(int *to, int *from) { set(to, *from); }") == "read write");
  CHECK(of_body("*next(b) = *a;", "int *next(int *p) { return p + 1; }") == "read write");
  CHECK(of_body("swap(a, b, 1);",
                "void swap(int *p, int *q, int n) { if (n) swap(q, p, 0); else *p = 1; }") ==
        "write write");
  CHECK(modes(Snippet("void f(global int *); kernel void k(global int *p) { f(p); } void f(global "
                      "int *q) { *q = 1; }")) == "write");
}

TEST_CASE("built-in functions") {
  CHECK(of_body("vstore2(vload2(0, a), 0, b);") == "read write");
  CHECK(of_body("atomic_inc(a); prefetch(b, 1);") == "read_write read");
  CHECK(of_body("atomic_store((global atomic_int *)b, atomic_load((global atomic_int *)a));") ==
        "read write");
  CHECK(of_body("local int t[1]; async_work_group_copy(t, a, 1, 0); async_work_group_copy(b, t, 1, "
                "0);") == "read write");
  CHECK(of_body("frexp(1.0f, b);") == "read write");
  CHECK(
      modes(Snippet(
          "kernel void k(read_write image2d_t a, read_write image2d_t b, write_only image2d_t c) {"
          "write_imagef(b, get_image_dim(b), read_imagef(a, (int2)0)); }",
          {"-cl-std=CL2.0"})) == "read write write");
  CHECK(modes(Snippet("kernel void k(pipe int p, global int *a) { read_pipe(p, a); }",
                      {"-cl-std=CL2.0"})) == "read write");
}

TEST_CASE("a pointer that escapes may be read and written") {
  const std::string body = GENERATE(
      "struct { global int *p; } s = {a};", "global int *v[1]; v[0] = a;", "global int **p = &a;",
      "size_t n = (size_t)a;", "outside(a);", "to_global(a);", "int *p = ({ a; });",
      "int *p = a ?: 0;", "void (^f)(void) = ^{ *a = 1; };", "__asm__(\"\" : : \"r\"(a));",
      "__asm__(\"\" : \"=m\"(*a));", "__builtin_memset(a, 0, 4);");
  CAPTURE(body);
  CHECK(of_body(body + " *b = 1;", "void outside(global int *);") == "read_write write");
}

TEST_CASE("const holds unless it is cast away") {
  CHECK(of_const("int v = *(global int *)a;") == "read");
  CHECK(of_const("struct { global const int *p; } view = {a}; int v = *view.p;") == "read");
  CHECK(of_const("*(global int *)a = 1;") == "read_write");
  CHECK(of_const("global int *p = a; *p = 1;") == "read_write");
  CHECK(of_const("*(global int *)(size_t)a = 1;") == "read_write");
  CHECK(of_const("union { global const int *c; global int *m; } u = {a}; *u.m = 1;") ==
        "read_write");
  CHECK(of_const("**(global int **)&a = 1;") == "read_write");
  CHECK(of_const("global int *p; __builtin_memcpy(&p, &a, sizeof p); *p = 1;") == "read_write");
  CHECK(of_const("View v = {a}; poke(v);",
                 "typedef struct { global const int *p; } View;"
                 "void poke(View v) { *(global int *)v.p = 1; }") == "read_write");
  CHECK(of_const("outside((global int *)a);", "void outside(global int *);") == "read_write");
  CHECK(of_const("\n#ifdef X\n*(global int *)a = 1;\n#endif") == "read_write");
  CHECK(of_const("\n#ifdef X\n*(Row)a = 1;\n#endif", "typedef global int *Row;") == "read_write");
  CHECK(of_const("\n#ifdef X\nint v = *a;\n#endif") == "read");
}

TEST_CASE("code in a branch that was off counts") {
  CHECK(of_body("#ifdef X\n*a = 1;\n#endif\n*b = *a;") == "read_write write");
  CHECK(of_body("*b\n#ifdef X\n+=\n#else\n=\n#endif\n1;") == "read_write read_write");
  CHECK(of_body("*b = STEP *a;", "#ifdef X\n#define STEP ++\n#else\n#define STEP\n#endif") ==
        "read_write read_write");
  CHECK(of_body("#if 0\n*a = 1;\n#endif\n*b = *a;") == "read write");
  CHECK(of_body("int *p = a;\n#ifdef X\n*p = 1;\n#endif\n*b = 1;") == "read_write write");
  CHECK(of_body("#ifdef X\nPOKE;\n#endif\n*b = 1;", "#define POKE *a = 1") == "read_write write");
  CHECK(of_body("LOG(a); *b = 1;", "#ifdef X\n#define TRACE(p) *p = 1\n#else\n#define "
                                   "TRACE(p)\n#endif\n#define LOG TRACE") == "read_write write");
  CHECK(of_body("f(a); *b = 1;",
                "#ifdef X\nvoid f(int *p) { *p = 1; }\n#else\nvoid f(int *p) {}\n#endif") ==
        "read_write write");
  CHECK(of_body("f(a); *b = 1;", "void f(int *p) {\n#ifdef X\n*p = 1;\n#endif\n}") ==
        "read_write write");
  CHECK(of_body("#ifdef X\n#include \"body.h\"\n#endif") == "read_write read_write");
  CHECK(of_body("REAL v = *a; *b = v;",
                "#ifdef X\n#define REAL double\n#else\n#define REAL float\n#endif") ==
        "read write");
}

TEST_CASE("without bodies, the qualifiers decide") {
  const std::string head = "kernel void k(global const int *a, global int *b, constant int *c) ";
  CHECK(modes(Snippet(head + "{ *b = *a; }").signatures_only()) == "read read_write read");
  CHECK(modes(Snippet(head + "{ *(global int *)a = 1; }").signatures_only()) ==
        "read_write read_write read");
  CHECK(of_body("*b = intel_sub_group_block_read(a);") == "read_write read_write");
}
