// What --require, --options-for and --export do to a parse.
#include "frontend/snippet.hpp"

namespace kernelbind::test {
namespace {

Snippet exporting(const std::string &text, Strings globs, Strings flags = {}) {
  Snippet snippet(text + "\nkernel void k(global int *out) {}\n", std::move(flags));
  snippet.request.exports = std::move(globs);
  return snippet;
}

Strings exported(const Snippet &snippet) {
  Strings numbers;
  for (const ir::Export &number : snippet.program().exports)
    numbers.push_back(number.name + '=' +
                      std::visit([](auto value) { return std::to_string(value); }, number.value));
  return numbers;
}

TEST_CASE("a glob exports the numbers, and passes over all else") {
  const Snippet snippet = exporting(R"(
#ifndef GUARD_H
#define GUARD_H
#define A_TEXT "text"
#define A_TYPE float
#define A_CALL(x) x
#define A_OPEN (1 +
#define A_BLOCK { 1 }
#define A_LIST 1, 2
#define A_ID get_global_id(0)
#define A_LINE __LINE__
#define A_VECTOR ((int2)(1, 2))
#define A_BAD (1 / 0)
#define A_GONE 1
#undef A_GONE
#if 0
#define A_OFF 1
#endif
#define B A_CALL(FLAG + 1)
constant int TABLE[] = {1, 2};
constant float HALF = 0.5f;
constant sampler_t SAMPLER = CLK_FILTER_NEAREST;
enum { E0 = B, E1 };
#endif)",
                                    {"*"}, {"-DFLAG=2"});
  CHECK(exported(snippet) == Strings{"B=3", "E0=3", "E1=4", "FLAG=2", "HALF=0.500000"});
}

TEST_CASE("an export of what is no number is an error when it is named") {
  CHECK_THAT(exporting("#define T float", {"T"}).errors(),
             contains("cannot export 'T': it is not one number"));
}

TEST_CASE("nothing is exported that depends on a value of run time") {
  Snippet snippet = exporting(R"(
#define AREA (TILE * TILE)
#if LANES > 2
#define WIDE 1
typedef float4 floats;
#else
#define WIDE 0
typedef float floats;
#endif
#define BYTES sizeof(floats)
constant int TWICE = 2 * AREA;
enum { FIRST, SECOND = TILE, THIRD, FOURTH = 9 };
#define FIXED 7)",
                              {"*"}, {"-DLANES=1"});
  snippet.request.samples = {"TILE=4"};
  snippet.request.device_options = {{"gpu", {"-DLANES=4"}}};
  CHECK(exported(snippet) == Strings{"FIRST=0", "FIXED=7", "FOURTH=9"});
  snippet.request.exports = {"TWICE"};
  CHECK_THAT(snippet.errors(), contains("'TWICE': macro TILE gets its value at run time"));
}

TEST_CASE("a sample is parsed with, and is not among the driver's options") {
  Snippet snippet("__attribute__((reqd_work_group_size(SIDE, 1, 1))) kernel void k() {}",
                  {"-DSIDE=TILE"});
  snippet.request.samples = {"TILE=4", "UNUSED=1"};
  const ir::Program program = snippet.program();
  CHECK(program.kernels.at(0).required_group_size == ir::Extent{4, 1, 1});
  CHECK(program.options == Strings{"-DSIDE=TILE"});
  CHECK(program.required_macros == std::set<std::string>{"TILE"});
}

TEST_CASE("a macro that chooses a file cannot be left to run time") {
  Snippet snippet("#include RULE\nkernel void k() {}");
  snippet.with("a.h", "").request.samples = {"RULE=\"a.h\""};
  CHECK_THAT(snippet.errors(), contains("macro RULE chooses a file to include"));
}

TEST_CASE("an access mode covers the macros of every device") {
  Snippet snippet("kernel void k(global int *a, global int *b) { int x = a[0] + b[0]; TOUCH(a); }",
                  {"-DTOUCH(p)="});
  CHECK(snippet.kernel().parameters.at(0).access == ir::Access::Read);
  snippet.request.device_options = {{"gpu", {"-DTOUCH(p)=*p = 1"}}};
  CHECK(snippet.kernel().parameters.at(0).access == ir::Access::ReadWrite);
}

} // namespace
} // namespace kernelbind::test
