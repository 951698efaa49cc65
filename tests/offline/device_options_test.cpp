// Binaries under --options-for, and exports on a device that has other values.
#include "offline/workshop.hpp"
#include "support/platform.hpp"

namespace kernelbind::test {
namespace {

const std::string tile_kernel = "__attribute__((reqd_work_group_size(TILE, 1, 1)))\n"
                                "kernel void tile(global int *out) { *out = GAIN * TILE; }\n";

/// Prints the kernel's result and why its form was chosen, or else the error. As a stage, the
/// launch is looked at once more before it is made.
const std::string tile_host = R"(#include "k.kb.h"
#include <stdio.h>
int main(void) {
  cl_mem out = NULL;
  cl_int result = 0;
  const char *why = "";
  kb_option_set *options = NULL;
  kb_bound *bound = NULL;
  if (kb_create_buffer(NULL, 0, 4, NULL, &out) || kb_create_options("OPTIONS", &options) ||
      k_tile_bind(&bound, out) ||
      kb_launch_together(&(kb_launch){.options = options},
                         &(kb_stage){.bound = bound, .global = kb_range1(4)}, 1) ||
      kb_read_buffer(NULL, out, 0, 4, &result) ||
      kb_get_form_with(kb_find_kernel(k_module(), "tile"), options, NULL, NULL, &why))
    why = kb_last_error();
  printf("result %d: %s\n", result, why);
})";

std::string run_tile(const Words &flags, const std::string &source = tile_kernel,
                     const std::string &launch_options = "") {
  const Workshop shop;
  shop.write("k.cl", source);
  shop.succeed(Words{"k.cl"} + flags);
  return shop.run_c("k.kb.c", replaced(tile_host, "OPTIONS", launch_options)).out;
}

// Every device has the extension, and -cl-ext hides it from the parse alone.
const std::string hides_extension = "-cl-ext=-cl_khr_byte_addressable_store";
const std::string device_gain = "#ifndef cl_khr_byte_addressable_store\n#define GAIN 1\n#else\n"
                                "#define GAIN 2\n#endif\n";

TEST_CASE("a device's binary is built with the options for that device") {
  CHECK_THAT(
      run_tile({"--require=TILE=3", "-DGAIN=1", "--target=device:0", "--no-source",
                "--options-for=cpu=-DTILE=4 -DGAIN=10", "--options-for=fpga=-DTILE=4 -DGAIN=10"}),
      contains("result 40: k.device-0.kbin (embedded) is a binary"));
}

TEST_CASE("SPIR-V serves only the devices whose macros it was built with") {
  SKIP_UNLESS(platform() == "intel-cpu", "a CPU that takes SPIR-V");
  const Words common{"-DTILE=2", "-DGAIN=1", "--target=spirv"};
  const std::string passed_over = run_tile(common + Words{"--options-for=cpu=-DGAIN=10"});
  CHECK_THAT(passed_over, contains("result 20: no binary will do"));
  CHECK_THAT(passed_over, contains("takes --options-for 'cpu'"));
  CHECK_THAT(run_tile(common + Words{"--options-for=gpu=-DGAIN=10", "--options-for=cpu=-O3",
                                     "--options-for==-DGAIN=3"}),
             contains("result 6: k.spirv.kbin (embedded) is SPIR-V"));
}

TEST_CASE("a device that has another value for an export runs nothing") {
  const Words flags{"-DTILE=2", hides_extension};
  const std::string source = device_gain + "constant float HALF = 0.5f;\n" + tile_kernel;
  CHECK_THAT(run_tile(flags + Words{"--export=TILE", "--export=HALF"}, source),
             contains("result 4:"));
  const std::string refused = run_tile(flags + Words{"--export=*"}, source);
  CHECK_THAT(refused, contains("disagree on the numbers of --export"));
  CHECK_THAT(refused, contains("kb_export_GAIN"));
}

TEST_CASE("exports are checked under options that cannot change them") {
  const Words flags{"--require=TILE=1", "--options-for==-DA -cl-mad-enable", "--export=GAIN",
                    hides_extension};
  CHECK_THAT(run_tile(flags, device_gain + tile_kernel, "-DTILE=2 -UA -cl-no-signed-zeros"),
             contains("disagree on the numbers of --export"));
  CHECK_THAT(run_tile({"-DTILE=2", "-DGAIN=1", "--export=GAIN"}, tile_kernel, "-DGAIN=5"),
             contains("result 10:"));
}

TEST_CASE("a flag alone does not let a device choose a buffer's width") {
  const std::string source = device_gain + "#if GAIN == 1\ntypedef int ints;\n#else\n"
                                           "typedef int4 ints;\n#endif\n"
                                           "kernel void tile(global ints *out) {}\n";
  CHECK_THAT(run_tile({hides_extension}, source, "-cl-mad-enable"),
             contains("disagree on the parameters"));
}

} // namespace
} // namespace kernelbind::test
