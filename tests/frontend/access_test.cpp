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
  CHECK(of_body("if (a && a != b) *b = sizeof(*a = 1);") == "read write");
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
      "__asm__(\"\" : \"=m\"(*a));", "__builtin_memset(a, 0, 4);", "long n = a - (global int *)0;",
      "*_Generic(0, int: a) = 1;");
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
  CHECK(of_body("*b\n#ifdef X\n+=\n#else\n=\n#endif\n1;") == "read read_write");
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
  CHECK(modes(Snippet("kernel void k(global int *a, global int *b) {\n#ifdef X\n#include "
                      "\"body.h\"\n#endif\n}")
                  .with("body.h", "*a = 1;")) == "read_write read");
  CHECK(of_body("REAL v = *a; *b = v;",
                "#ifdef X\n#define REAL double\n#else\n#define REAL float\n#endif") ==
        "read write");
}

TEST_CASE("a write that only another branch makes is found, however it is spelled") {
  const std::string common =
      "void skip(int *p) {}\nvoid f_0(int *p) {}\nvoid f_1(int *p) { ++*p; }\n"
      "#define CAT_(x, y) x##y\n#define CAT(x, y) CAT_(x, y)\n"
      "#define APPLY(f, x) f(x)\n"
      "#ifdef X\n#define BUMP f_1\n#define N 1\n"
      "#else\n#define BUMP skip\n#define N 0\n#endif\n";
  const auto [before, body] = GENERATE(table<std::string, std::string>({
      {"", "APPLY(BUMP, a);"},
      {"", "CAT(f_, N)(a);"},
      {"", "CAT(BU, MP)(a);"},
      {"", "#ifdef X\nint *q;\n#else\nconst int *q;\n#endif\nq = a;\n#ifdef X\n*q = 1;\n#endif"},
      {"#ifdef X\nvoid prefetch(global int *p, int n) { *p = n; }\n#endif", "prefetch(a, 1);"},
      {"void g_200(int *p) {} void g_300(int *p) { *p = 1; }", "CAT(g_, __OPENCL_VERSION__)(a);"},
      {"", "FROM_FLAG(a);"},
      {"#ifdef X\n#define f_0 f_1\n#endif", "CAT(f_, 0)(a);"},
      {"#define MAKE(n) void n(int *p) { BUMP(p); }\nMAKE(g)", "g(a);"},
      {"#define MAKE(n, s) void n##g(int *p) { s; }\n#ifdef X\nMAKE(g, *p = 1)\n#else\n"
       "void gg(int *p) {}\n#endif",
       "gg(a);"},
      {"#ifdef X\n#define BODY { *p = 1; }\n#else\n#define BODY {}\n#endif\nvoid g(int *p) BODY",
       "g(a);"},
      {"", "#ifdef X\nf_1(\n#else\nf_0(\n#endif\na);"},
      {"", "#ifdef X\nf_1\n#else\nf_0\n#endif\n(a);"},
      {"", "#ifndef X\nsizeof\n#endif\n(*a = 1);"},
      {"", "#ifdef X\n++\n#else\n;\n#endif\n*a;"},
      {"", "{\n#ifndef X\nint n, *a = &n;\n#endif\n*a = 1; }"},
      {"#ifndef X\n#define atomic_inc\n#endif", "atomic_inc(a);"},
      {"#ifdef X\n#define G(p) *p = 1\n#endif\n#ifndef G\n#define G(p)\n#endif", "G(a);"},
      {"void g(int *p);\n#ifndef X\nvoid g(int *p) {}\n#endif", "g(a);"},
      {"#define O __attribute__((overloadable))\nO void g(int *p, long i) {}\n"
       "#ifdef X\nO void g(int *p, int i) { *p = i; }\n#endif",
       "g(a, 1);"},
      {"#ifdef X\ntypedef int T;\n#else\ntypedef float T;\n#endif",
       "int n; *_Generic((T)0, int: a, float: &n) = 1;"},
      {"void g(int *p) {\n#ifndef X\n}\nvoid h(int *p) {\n#endif\n*p = 1; }", "g(a);"},
      {"#define END }\nvoid g(int *p) { { END BUMP(p); }", "g(a);"},
      {"", "BU\\\nMP(a);"},
  }));
  CAPTURE(before, body);
  const Snippet snippet(common + before + "\nkernel void k(global int *a) {\n" + body + "\n}",
                        {"-cl-std=CL2.0", "-DFROM_FLAG=BUMP"});
  CHECK_THAT(modes(snippet), contains("write"));
}

TEST_CASE("what no branch can change is still refined") {
  const std::string before = GENERATE(
      "#ifndef H\n#define H\n#define AT(p) p[0]\n#endif", "#ifndef AT\n#define AT(p) p[0]\n#endif",
      "#ifdef X\n#define N (2 * 4)\n#else\n#define N -1\n#endif\n#define AT(p) p[N]",
      "#ifdef X\n#define T uint\n#else\n#define T int\n#endif\n#define AT(p) p[(T)0]",
      "#ifdef __cplusplus\nextern \"C\" {\n#endif\n#define AT *\n#ifdef __cplusplus\n}\n#endif",
      "#if 1\n#define AT *\n#else\n#define AT ++*\n#endif",
      "#define AT *\n#define MAKE(n) void f##n(int *p) { *p = 1; }\n#ifdef X\nMAKE(1)\n#endif");
  CAPTURE(before);
  CHECK(of_body("AT(b) = AT(a);", before) == "read write");
}

TEST_CASE("a branch that was off may load through const, and pass it on") {
  const std::string functions = "int peek(int i, global const int *p) { return p[i]; }\n"
                                "void poke(global int *p) { *p = 1; }\n";
  const auto in_branch = [&](const std::string &code) {
    return of_const("#ifdef X\n" + code + "\n#endif", functions);
  };
  CHECK(in_branch("int v = a[1 & 2] + vload2(0, a + 1).x + peek(1, a);") == "read");
  CHECK(in_branch("poke(a);") == "read_write");
  CHECK(in_branch("poke(&a[0]);") == "read_write");
  CHECK(in_branch("atomic_inc(a);") == "read_write");
  CHECK(in_branch("global int *p; p = a; *p = 1;") == "read_write");
  CHECK(of_const("f(a);", "#ifdef X\nint f(global const int *p) { return p[1]; }\n#else\n"
                          "int f(global const int *p) { return p[2]; }\n#endif") == "read");
  CHECK(modes(Snippet("typedef struct { int v[1]; } S; kernel void k(global const S *a) {\n"
                      "#ifdef X\n*(global int *)a->v = 1;\n#endif\n}")) == "read_write");
}

TEST_CASE("const does not hold in code that the call does not show") {
  const std::string poke = "void poke(global const int *p) { *(global int *)p = 1; }\n";
  CHECK(of_const("f(a);", "void f(global const int *);") == "read_write");
  CHECK(of_const("f(a);", poke + "void f(global const int *) __attribute__((alias(\"poke\")));") ==
        "read_write");
  CHECK(of_body("f(a);",
                "void g(int *p) { *p = 1; } void f(int *p) __attribute__((alias(\"g\")));") ==
        "read_write read");
  CHECK(of_const("f(a);", "__attribute__((weak)) void f(global const int *p) {}") == "read_write");
  CHECK(of_const("global const int *p __attribute__((cleanup(end))) = a;",
                 poke + "#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable\n"
                        "void end(global const int **p) { poke(*p); }") == "read_write");
  CHECK(modes(Snippet("kernel void k(global const int *a, global ulong *m) {"
                      "*(global const int *global *)m = a; **(global int *global *)m = 1; }")) ==
        "read_write read_write");
}

TEST_CASE("in C++, const holds only if nothing gets round it") {
  const auto of_cpp = [](const std::string &before, const std::string &body) {
    return modes(Snippet(before + "\nkernel void k(global const S *a) {\n" + body + "\n}",
                         {"-cl-std=CLC++2021"}));
  };
  const std::string plain = "struct S { int n; int get() const { return n; } };";
  CHECK(of_cpp(plain, "int v = a[get_global_id(0)].get();") == "read");
  CHECK(of_cpp("struct S { mutable int n; };", "a->n = 1;") == "read_write");
  const std::string body =
      GENERATE("union { global const S *c; global S *m; } u = {a}; u.m->n = 1;",
               "global S *m; __builtin_memcpy(&m, &a, sizeof m); m->n = 1;",
               "struct V { global S *m; }; __builtin_bit_cast(V, a).m->n = 1;", "outside(a);",
               "#ifdef X\nconst_cast<global S *>(a)->n = 1;\n#endif");
  CAPTURE(body);
  CHECK(of_cpp(plain + "void outside(global const S *);", body) == "read_write");
}

TEST_CASE("in C++, a cast counts wherever code can stand, and a template by its instances") {
  const auto [before, body, mode] = GENERATE(table<std::string, std::string, std::string>(
      {{"template <class T> void f(C q) { *(M)q = 1; }", "", "read"},
       {"template <class T> void f(C q) { *(T)q = 1; }", "f<M>(p);", "read_write"},
       {"template <class T> struct B { friend void g(B, C q) { *(T)q = 1; } };", "g(B<M>(), p);",
        "read_write"},
       {"struct B { M m; B(C q) : m((M)q) {} };", "*B(p).m = 1;", "read_write"},
       {"struct B { C c; M m = (M)c; };", "*B{p}.m = 1;", "read_write"},
       {"", "[](auto q, auto m) { *(decltype(m))q = 1; }(p, M());", "read_write"}}));
  const std::string source = "typedef global const int *C; typedef global int *M;\n" + before +
                             "\nkernel void k(C p) {" + body + "}";
  CAPTURE(source);
  CHECK(modes(Snippet(source, {"-cl-std=CLC++2021"})) == mode);
}

TEST_CASE("a body that was not parsed is judged by its tokens") {
  const std::string head = "kernel void k(global const int *a, global int *b, constant int *c) ";
  CHECK(modes(Snippet(head + "{ *b = *a; }").signatures_only()) == "read read_write read");
  CHECK(modes(Snippet(head + "{ *(global int *)a = *b; }").signatures_only()) ==
        "read_write read_write read");
  CHECK(of_body("*b = intel_undeclared_read(a);") == "read_write read_write");
}

TEST_CASE("neither a device's macro nor a user's function passes for a standard one") {
  CHECK(of_body("PUT(a); *b = 1;",
                "#ifndef FP_FAST_FMAF\n#define FP_FAST_FMAF 0\n#define PUT(p)\n"
                "#endif\n#ifndef PUT\n#define PUT(p) *p = 1\n#endif") == "read_write write");
  CHECK(of_body("#ifdef X\nextern void vload_next(global int *);\nvload_next(a);\n"
                "int4 v = vload4(0, b);\n#endif") == "read_write read");
}

TEST_CASE("a kernel's definitions may differ in their types, but not in their names") {
  const auto with_other = [](const std::string &other) {
    return modes(Snippet("#ifndef X\nkernel void k(global const int *a, global const int *b) {}\n"
                         "#else\n" +
                         other + "\n#endif\n"));
  };
  CHECK(with_other("kernel void k(global const long *a, int b) { a[0]; }") == "read read");
  CHECK(with_other("kernel void k(global const int *b, global const int *c) {"
                   "*(global int *)c = 1; }") == "read_write read_write");
  CHECK(with_other("kernel void k(global const int *a, global int *b) { *b = 1; }\n"
                   "kernel void caller(void) { k(0, 0); }") == "read_write read_write");
}
