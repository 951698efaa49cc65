// Code that a device's own macros may change has no formulas, and other code keeps them.
#include "trial.hpp"

#include "support/catch.hpp"

using namespace kernelbind::test;

namespace {

/// Lines are written with `|` between them.
bool is_proved(std::string before, std::string body, const std::vector<std::string> &flags = {}) {
  for (std::string *text : {&before, &body})
    std::ranges::replace(*text, '|', '\n');
  return Trial(kernel_with(body, before + '\n'), flags).needed() != 1;
}

} // namespace

TEST_CASE("a device's macros may change a kernel") {
  const auto [before, body] = GENERATE(table<const char *, const char *>({
      {"", "#ifdef cl_amd_media_ops|if (i) return;|#endif|out[i] = 0;"},
      {"", "#ifdef ANYTHING|i = 0;|#endif|out[i] = 0;"},
      {"", "out[__OPENCL_C_VERSION__] = 0;"},
      {"enum { V = __OPENCL_VERSION__ };", "out[V] = 0;"},
      {"#ifdef cl_khr_fp64|#define N 20|#else|#define N 0|#endif", "out[N] = 0;"},
      {"#if __OPENCL_VERSION__ > 100|#define N 20|#endif|#define M N", "out[M] = 0;"},
      {"#define V __OPENCL_VERSION__|#if V > 100|constant int N = 20;|#endif", "out[N] = 0;"},
      {"#ifndef X|#define WIDE|#endif|#ifdef WIDE|enum { N = 20 };|#endif", "out[N] = 0;"},
      {"#ifndef X|typedef int T;|#endif|typedef struct { T a; } S;", "((global S *)out)[i].a = 0;"},
      {"#ifndef X|typedef double T;|#else|typedef float T;|#endif", "((global T *)out)[i] = 0;"},
      {"#ifndef X|int f(int i) { return i; }|#else|int f(int i) { return 0; }|#endif",
       "out[f(i)] = 0;"},
      {"#ifdef X|#define get_global_id(d) 0|#endif", "out[i] = 0;"},
      {"#ifdef X|int __attribute__((overloadable)) min(int a, short b) { return 0; }|#endif",
       "out[min(i, n)] = 0;"},
      {"#ifndef X|#define N_1 20|#endif|#define CAT(a, b) a##b", "out[CAT(N_, 1)] = 0;"},
      {"#define DECLARE(v) constant int N = v;|#ifndef X|DECLARE(20)|#endif", "out[N] = 0;"},
      {"#ifndef __LIMIT|#define __LIMIT 20|#endif", "out[__LIMIT] = 0;"},
  }));
  INFO(before << ' ' << body);
  CHECK_FALSE(is_proved(before, body));
}

TEST_CASE("the user's own macros change nothing") {
  const auto [before, body] = GENERATE(table<const char *, const char *>({
      {"#ifndef N|#define N 20|#endif", "out[N] = 0;"},
      {"#ifndef __K_H__|#define __K_H__|#define N 20|#endif", "out[N] = 0;"},
      {"#define WIDE 1", "#if WIDE|out[i] = 0;|#endif"},
      {"#ifdef __cplusplus|extern \"C\" {|#endif", "out[i] = 0;"},
      {"#ifndef __OPENCL_VERSION__|#define global|#define N 0|#else|#define N 20|#endif",
       "out[N] = 0;"},
      {"#ifdef cl_khr_fp64|#pragma OPENCL EXTENSION cl_khr_fp64 : enable|#endif", "out[i] = 0;"},
      {"#ifndef X|#define PI 3.14f|#define CONST const|#endif", "CONST int j = i; out[j] = PI;"},
      {"float f(float x) {|#ifdef X|x++;|#endif|return x; }", "out[i] = f(i);"},
      {"#ifndef X|#define N 1|#endif|int f() { return N; }", "out[i] = f();"},
  }));
  INFO(before << ' ' << body);
  CHECK(is_proved(before, body));
}

TEST_CASE("a macro that is given at generation is the user's") {
  CHECK(is_proved("", "#ifdef WIDE|out[i] = 0;|#endif", {"-DWIDE"}));
  CHECK(is_proved("", "#ifndef NARROW|out[i] = 0;|#endif", {"-UNARROW"}));
  CHECK_FALSE(is_proved("", "out[N] = 0;", {"-DN=__OPENCL_VERSION__"}));
}

TEST_CASE("a binary from another command may have any macro that -D can set") {
  const auto needed = [](const char *before, const std::vector<std::string> &flags = {}) {
    return Trial(kernel_with("out[N] = 0;", before), flags, true).needed();
  };
  CHECK(needed("#ifndef N\n#define N 20\n#endif\n") == 1);
  CHECK(needed("#ifndef M\n#define M 20\n#endif\n#define N M\n") == 1);
  CHECK(needed("", {"-DN=20"}) == 1);
  CHECK(needed("#ifdef SHORT\n#define N 0\n#else\n#define N 20\n#endif\n", {"-USHORT"}) == 1);
  CHECK(needed("#ifndef K_H\n#define K_H\n#define N 20\n#endif\n", {"-DOTHER=1"}) == 21);
  CHECK(needed("#define WIDE 1\n#if WIDE\n#define N 20\n#endif\n") == 21);
}

TEST_CASE("a kernel's parameters fix its floating-point type, and so does its being there") {
  const std::string fill = "kernel void k(global real *out) { out[get_global_id(0)] = (real)1; }\n";
  CHECK(
      Trial("#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif\n" + fill)
          .needed() == 16);
  CHECK(Trial("#ifdef cl_khr_fp64\n#define real double\n" + fill + "#endif\n").needed() == 16);
  CHECK(Trial("#ifdef cl_khr_fp64\n#define real float4\n#else\n#define real float\n#endif\n" + fill)
            .needed() == 1);
  CHECK(Trial("#define real float\n#ifndef X\n" + fill +
              "#else\nkernel void k(global real *out) {}\n#endif\n")
            .needed() == 1);
}
