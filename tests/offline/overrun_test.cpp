// The check before a launch, for modules that hold binaries and no source.
#include "offline/workshop.hpp"
#include "support/platform.hpp"

namespace kernelbind::test {
namespace {

const std::string strided_kernels = R"(#ifndef STRIDE
#define STRIDE 2
#endif
kernel void strided(global int *out) { out[STRIDE * get_global_id(0)] = 7; }
kernel void shifted(global int *out) { out[get_global_id(0) + 1] = 8; }
)";

/// Gives each kernel four work-items and four elements.
const std::string strided_host = R"(#include "k.kb.h"
#include <stdio.h>
int main(void) {
  const kb_launch how = {.global = kb_range1(4), .blocking = CL_TRUE};
  cl_mem out = NULL;
  kb_create_buffer(NULL, 0, 16, NULL, &out);
  puts(k_strided(&how, out) ? kb_last_error() : "it ran");
  puts(k_shifted(&how, out) ? kb_last_error() : "it ran");
})";

TEST_CASE("a binary is checked, but not by a macro that it may have another value for") {
  const Workshop shop;
  shop.write("k.cl", strided_kernels);
  const std::string overrun = " would write element 4 of 'out', which has 4; the range is 4\n";
  std::string strided = "it ran\n";
  SECTION("it is made with the module") {
    shop.succeed({"k.cl", "--no-source", "--target=device:0"});
    strided = "kernel 'strided' (k.cl:4)" + overrun;
  }
  SECTION("it is foreign") {
    shop.succeed({"compile", "k.cl", "--target=device:0", "-DSTRIDE=1", "--raw", "-o", "k.bin"});
    shop.succeed({"k.cl", "--no-source", "--binary=k.bin"});
  }
  SECTION("its compiler gets a macro") {
    SKIP_UNLESS(platform() == "intel-cpu", "a CPU that takes SPIR-V");
    shop.succeed({"k.cl", "--no-source", "--target=spirv", "--target-flag=spirv=-DSTRIDE=1"});
  }
  CHECK(shop.run_c("k.kb.c", strided_host).out == strided + "kernel 'shifted' (k.cl:5)" + overrun);
}

} // namespace
} // namespace kernelbind::test
