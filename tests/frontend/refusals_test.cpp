#include "snippet.hpp"

using namespace kernelbind;
using namespace kernelbind::test;

namespace {

struct Refused {
  std::string source;
  const char *message;
};

void check_refusals(std::initializer_list<Refused> cases, const Strings &flags = {}) {
  for (const Refused &refused : cases) {
    CAPTURE(refused.source.substr(0, 200));
    CHECK_THAT(Snippet(refused.source, flags).errors(), contains(refused.message));
  }
}

std::string in_body(const std::string &code) { return "kernel void k(int x) {" + code + "}"; }

/// Each line is `pattern` with `@` for its number and `~` for the one before.
std::string chain(const std::string &pattern, int length) {
  std::string text;
  for (int i = 1; i <= length; ++i) {
    for (const char c : pattern)
      text += c == '@' ? std::to_string(i) : c == '~' ? std::to_string(i - 1) : std::string(1, c);
    text += '\n';
  }
  return text;
}

} // namespace

TEST_CASE("errors say what to do") {
  check_refusals(
      {{"kernel void k(global SCALAR *p) {}", "pass -D SCALAR="},
       {in_body("x = WIDTH;"), "pass -D WIDTH="},
       {"kernel void k(duoble4 d) {}", "did you mean 'double4'?"},
       {"kernel void k(lnog d) {}", "did you mean 'long'? Fix the spelling"},
       {in_body("x = get_globl_id(0);"), "spelling"},
       {"kernel void k(read_only pipe int p) {}", "-cl-std=CL2.0"},
       {"#include \"absent.h\"", "pass -I"},
       {"kernel void sum_{{ size }}(void) {}", "run the template engine first"},
       {"kernel void k(global ${type} *p) {}", "run the template engine first"},
       {in_body("x = @COUNT@;"), "run the template engine first"},
       {"TEXT(\n\\n#define A 1\\n\nkernel void k(void) {}\n)", "run the stringifier first"},
       {"TEXT(\nkernel void k(int a, int b) { a = b; }\n);", "run the stringifier first"},
       {"\"kernel void k(void) {}\\n\"", "C string"}});
  CHECK_THAT(Snippet("#define BAD(x) x +\nconstant int n = BAD(1);").errors(),
             contains("k.cl:2:24: error: "));
  CHECK_THAT(Snippet(in_body("int a[1][1] = {{x}}; x = y;")).errors(), !contains("template"));
}

TEST_CASE("types with no faithful host form") {
  check_refusals(
      {{"struct E {};\nkernel void k(global struct E *e) {}",
        "k.cl:2:32: error: cannot wrap parameter 'e' of kernel 'k': 'struct E' is empty"},
       {"struct E {}; struct S { int a; struct E e; }; kernel void k(struct S s) {}", "is empty"},
       {"kernel void k(struct S { int a; } s) {}", "declared in a parameter list"},
       {"kernel void k(global struct Misspelt *s) {}", "declared in a parameter list"},
       {"kernel void k(enum { A } e) {}", "declared in a parameter list"},
       {"typedef global struct { int a; } *P; kernel void k(P p) {}", "has no name"},
       {"typedef global struct { int a; } G; kernel void k(G *p) {}", "has no name"},
       {"kernel void k(queue_t q) {}", "get_default_queue"},
       {"kernel void k(global long long *p) {}", "'long long' has no host form"},
       {"kernel void k(global float (*p)[]) {}", "no known size"},
       {"typedef float V __attribute__((ext_vector_type(5))); kernel void k(V v) {}",
        "not one of OpenCL's vector types"},
       {"#pragma OPENCL EXTENSION __cl_clang_bitfields : enable\nstruct S { int a : 3; }; kernel "
        "void k(struct S s) {}",
        "bit-field"},
       {"__attribute__((overloadable)) kernel void k(int a) {}", "plain name"},
       {"channel int c; kernel void k(channel int in) {}", "cannot pass a channel"},
       {"kernel void k(size_t n) {}", "cannot be used as the type of a kernel parameter"},
       {"kernel void k(global *p) {}", "type specifier missing"},
       {"kernel void k(a) {}", "error: "}},
      {"-cl-std=CL2.0"});
}

TEST_CASE("flags that a driver would not repeat") {
  CHECK_THAT(Snippet("", {"-fpack-struct"}).errors(), contains("changes how types are laid out"));
  CHECK_THAT(Snippet("", {"-frobnicate"}).errors(), contains("'-frobnicate' is not a flag"));
  CHECK_THAT(Snippet("", {"-cl-std=CL4.0"}).errors(), contains("not supported"));
  CHECK_THAT(Snippet("", {"-D1=2"}).errors(), contains("does not name a macro"));
  CHECK_THAT(Snippet("", {"-I"}).errors(), contains("needs a value"));
}

TEST_CASE("input past a limit is refused") {
  const std::size_t many = 100'000;
  check_refusals({
      {"#include \"k.cl\"\n#include \"k.cl\"\n", "give it an include guard"},
      {in_body("x = " + repeat("(", many) + "1" + repeat(")", many) + ";"), "limit of 256"},
      {in_body(repeat("{", many) + repeat("}", many)), "limit of 256"},
      {in_body("x = " + repeat("x + ", many) + "1;"), "expression is longer than the limit"},
      {in_body("x = " + repeat("!", many) + "x;"), "limit"},
      {in_body(repeat("if (x) x = 1; else ", many) + ";"), "limit"},
      {"constant int " + repeat("*", many) + "p;", "limit"},
      {"#if " + repeat("(", many) + "1" + repeat(")", many) + "\n#endif", "limit"},
      {"#define A0 x +\n" + chain("#define A@ A~ A~", 40) + in_body("x = A40 1;"), "limit"},
      {"#define M(x) " + repeat("x ", 2000) + "\nM(M(M(M(;))))", "a macro expands to more than"},
      {"struct S0 { int a; };\n" + chain("struct S@ { struct S~ s; };", 300) +
           "kernel void k(global struct S300 *s) {}",
       "nested deeper than the limit"},
      {"constant char table[] = {[2000000000] = 1};", "index is past the limit"},
      {"struct S {" + repeat("struct {", 25) + "char c;" + repeat("} a, b;", 25) +
           "}; kernel void k(global struct S *s) {}",
       "limit of 100000 members"},
      {"struct S { char a[1L << 32]; }; kernel void k(global struct S *s) {}",
       "larger than the limit"},
  });
  CHECK_THAT(Snippet(repeat("int int;\n", 100)).errors(), contains("further errors are not shown"));
}

TEST_CASE("large real code is within the limits") {
  const std::string source =
      "constant float table[] = {" + repeat("-1.0f, ", 50'000) + "};\n" + "enum E {" +
      chain("E@ = -@,", 10'000) + "};\n" + chain("void f@(void) {}", 10'000) +
      in_body(repeat("if (x) x = 1; else ", 1000) + "x = " + repeat("x + ", 5000) + "1;");
  CHECK(Snippet(source).program().kernels.size() == 1);
}
