#include "fixture.hpp"

#include "basic.kb.h"
#include "counted.kb.h"
#include "macros.kb.h"
#include "padded.kb.h"
#include "pair.kb.h"
#include "shapes.kb.h"
#include "support/scratch_folder.hpp"

#include <kernelbind/cache.h>

using namespace kernelbind::test;

namespace {

using Floats = std::vector<cl_float>;

struct WithOptions {
  explicit WithOptions(const std::string &options) {
    REQUIRE_OK(kb_set_options(macros_module(), options.c_str()));
  }
  ~WithOptions() { kb_set_options(macros_module(), nullptr); }
};

cl_int number() {
  const Memory out = buffer({0});
  REQUIRE_OK(macros_number(&once, out));
  return read(out)[0];
}

kb_cache_info cache_info() {
  kb_cache_info info{};
  REQUIRE_OK(kb_get_cache_info(&info));
  return info;
}

cl_uint access_to(const char *kernel, cl_uint index) {
  cl_uint access = 0;
  REQUIRE_OK(kb_get_access(kb_find_kernel(macros_module(), kernel), index, &access));
  return access;
}

} // namespace

TEST_CASE("a program is built once, with its checks, and they cost no launch") {
  REQUIRE_OK(kb_release_module(macros_module()));
  const int launches = spy::launches;
  CHECK(spy::growth(spy::builds, [] { CHECK(number() == 1); }) == 1);
  CHECK(spy::launches == launches + 1);

  const Queue other = new_queue();
  const Memory out = buffer(Floats{0});
  const kb_launch how = over(1, other);
  CHECK(spy::growth(spy::builds, [&] {
          const WithOptions blank(" ");
          REQUIRE_OK(kb_build(macros_module(), nullptr));
          REQUIRE_OK(macros_grid(&how, out, {3, 0.5F}));
        }) == 0);
  CHECK(read<cl_float>(out, 1, other) == Floats{1.5F});
}

TEST_CASE("run-time options override those of generation, and replace earlier ones") {
  {
    const WithOptions options(R"x(-UVALUE -D 'TWICE(x)=(2 * (x))' -DVALUE="TWICE(ONE + 2) +"\ )x"
                              R"x(sizeof\"ab\" -DONE -cl-mad-enable -Werror)x");
    CHECK(number() == 9);
  }
  CHECK(number() == 1);
}

TEST_CASE("the options can be read back") {
  const char *none = kb_options(macros_module()), *first = nullptr;
  CHECK(std::string(none).empty());
  for (int round = 0; round < 2; ++round) {
    const WithOptions options("-D VALUE=2");
    first = first ? first : kb_options(macros_module());
    CHECK((kb_options(macros_module()) == first));
  }
  CHECK(std::string(first) == "-D VALUE=2");
  CHECK((kb_options(macros_module()) == none));
}

TEST_CASE("bad options are refused, and change nothing") {
  const kb_module *module = macros_module();
  CHECK_FAILS(kb_set_options(module, "-DVALUE='2"), CL_INVALID_BUILD_OPTIONS, "never closed");
  CHECK_FAILS(kb_set_options(module, "-DVALUE=2 -D"), CL_INVALID_BUILD_OPTIONS, "-D");
  CHECK_FAILS(kb_set_options(module, "-D2X=1"), CL_INVALID_BUILD_OPTIONS, "-D2X=1");
  for (const char *options : {"'-DVALUE=2\n#error'", "'-DVALUE=2\\'", "-DVALUE=/*"})
    CHECK_FAILS(kb_set_options(module, options), CL_INVALID_BUILD_OPTIONS, "macro VALUE");
  for (const char *options : {"-DCHOICE=<other.h>", "-UCHOICE"})
    CHECK_FAILS(kb_set_options(module, options), CL_INVALID_BUILD_OPTIONS, "CHOICE", "macros.cl");
  CHECK_FAILS(kb_set_options(nullptr, ""), CL_INVALID_VALUE, "null");
  CHECK(number() == 1);
  const WithOptions unchanged(R"('-DCHOICE="chosen.h"')");
}

TEST_CASE("a failed build carries the log, and can be put right") {
  {
    const WithOptions options("-DBROKEN");
    CHECK_FAILS(macros_number(&once, nullptr), CL_BUILD_PROGRAM_FAILURE, "kernel 'number'",
                "the option broke it", "macros.cl:2");
  }
  CHECK(number() == 1);
}

TEST_CASE("options that change an interface fail its kernels, and no others") {
  const WithOptions options("-DREAL=float -DUSE_IMAGE -DCOUNT=float -DTRIM -DVALUE=5");
  const Memory out = buffer(Floats{0});
  for (const bool cached : {false, true}) {
    REQUIRE_OK(kb_release_module(macros_module()));
    const uint64_t hits = cache_info().hits;
    const int launches = spy::launches, builds = spy::builds;
    CHECK_FAILS(macros_real(&once, out, 1), CL_INVALID_KERNEL_DEFINITION, "kernel 'real'",
                "the parameters");
    CHECK_FAILS(macros_source(&once, out, out), CL_INVALID_KERNEL_DEFINITION, "kernel 'source'",
                "the parameters");
    CHECK_FAILS(macros_grid(&once, out, {1, 1}), CL_INVALID_KERNEL_DEFINITION, "kernel 'grid'",
                "the layout of 'Grid'");
    CHECK_FAILS(macros_extra(&once, out), CL_INVALID_KERNEL_DEFINITION, "kernel 'extra'",
                "missing");
    CHECK_FAILS(kb_build(macros_module(), nullptr), CL_INVALID_KERNEL_DEFINITION, "kernel 'real'");
    cl_kernel raw = nullptr;
    CHECK_FAILS(kb_create_kernel(kb_find_kernel(macros_module(), "grid"), nullptr, &raw),
                CL_INVALID_KERNEL_DEFINITION, "'Grid'");
    CHECK(spy::launches == launches);
    CHECK(number() == 5);
    // The layer that plays a board gives the cache no binaries.
    const bool is_hit = cached && !is_board();
    CHECK(spy::builds - builds == (is_hit ? 1 : 2));
    CHECK(cache_info().hits - hits == (is_hit ? 1 : 0));
  }
}

TEST_CASE("a member that an option adds in padding is noticed") {
  const auto check = [](const kb_module *module) {
    REQUIRE_OK(kb_build(module, nullptr));
    REQUIRE_OK(kb_set_options(module, "-DGROWN"));
    for (cl_uint index = 0; index < module->kernel_count; ++index) {
      const kb_kernel &kernel = module->kernels[index];
      Owned<cl_kernel, clReleaseKernel> made;
      const cl_int status = kb_create_kernel(&kernel, nullptr, made.address());
      INFO(kernel.name);
      if (kernel.name == std::string("take_Steady"))
        CHECK(status == CL_SUCCESS);
      else
        CHECK_FAILS(status, CL_INVALID_KERNEL_DEFINITION, "the layout of");
    }
    REQUIRE_OK(kb_set_options(module, nullptr));
  };
  check(padded_module());
  if (available(platform() != "oclgrind" && platform() != "intel-fpga", "OpenCL C 3.0"))
    check(counted_module());
}

TEST_CASE("a failed check is found even if the log does not place it") {
  const WithOptions options("-DCOUNT=int -DVALUE=6");
  spy::hides_logs = true;
  const cl_int status = macros_grid(&once, nullptr, {1, 1});
  spy::hides_logs = false;
  CHECK_FAILS(status, CL_INVALID_KERNEL_DEFINITION, "the layout of 'Grid'");
  CHECK(number() == 6);
}

TEST_CASE("a program that may read files at run time is not cached") {
  const ScratchFolder folder;
  const WithOptions options("-I " + folder.path().string());
  const uint64_t hits = cache_info().hits;
  for (int round = 0; round < 2; ++round) {
    REQUIRE_OK(kb_release_module(macros_module()));
    CHECK(number() == 1);
  }
  CHECK(cache_info().hits == hits);
}

TEST_CASE("PoCL is not asked for a binary while a kernel that requires a size may be running") {
  SKIP_UNLESS(platform() == "pocl" || platform() == "pocl6", "PoCL");
  const auto is_stored_before_exit = [](const kb_module *module) {
    REQUIRE_OK(kb_release_module(module));
    const ScratchFolder folder;
    const Variable empty_cache("KERNELBIND_CACHE_DIR", folder.path().string().c_str());
    const OwnContext other;
    REQUIRE_OK(kb_build(module, nullptr));
    REQUIRE_OK(kb_build(module, other.queues[0]));
    REQUIRE_OK(kb_release_module(module));
    return cache_info().entries > 0;
  };
  CHECK(is_stored_before_exit(padded_module()));
  CHECK_FALSE(is_stored_before_exit(shapes_module()));
}

TEST_CASE("access is what the body does, until options may have changed the body") {
  CHECK(access_to("peek", 0) == KB_ACCESS_WRITE);
  CHECK(access_to("peek", 1) == KB_ACCESS_READ);
  {
    const WithOptions options("-DSTEP=++");
    CHECK(access_to("peek", 1) == KB_ACCESS_READ_WRITE);
    CHECK(access_to("source", 1) == KB_ACCESS_READ);
  }
  CHECK(access_to("peek", 1) == KB_ACCESS_READ);
  cl_uint access = 0;
  CHECK_FAILS(kb_get_access(kb_find_kernel(macros_module(), "peek"), 2, &access),
              CL_INVALID_ARG_INDEX, "'peek'");
}

TEST_CASE("programs are built in the background, each once") {
  const Memory out = buffer({0});
  REQUIRE_OK(kb_release_module(pair_module()));
  CHECK(spy::growth(spy::builds, [&] {
          REQUIRE_OK(kb_start_build(pair_module(), nullptr));
          REQUIRE_OK(pair_hundred_two(&once, out));
          REQUIRE_OK(kb_build(pair_module(), nullptr));
        }) == 4);
  CHECK(read(out) == Ints{200});
  REQUIRE_OK(pair_ten_one(&once, out));
  CHECK(read(out) == Ints{10});
}

TEST_CASE("the program and a kernel can be had as OpenCL objects") {
  CHECK(kb_find_kernel(basic_module(), "absent") == nullptr);
  CHECK_FAILS(kb_last_status(), CL_INVALID_KERNEL_NAME, "'basic'", "'absent'");

  const kb_kernel *fill = kb_find_kernel(basic_module(), "fill");
  Owned<cl_program, clReleaseProgram> program;
  Owned<cl_kernel, clReleaseKernel> kernel;
  REQUIRE_OK(kb_get_program(fill, nullptr, program.address()));
  REQUIRE_OK(kb_create_kernel(fill, nullptr, kernel.address()));
  cl_program parent = nullptr;
  clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &parent, nullptr);
  CHECK(parent == program);

  Memory out = buffer({0});
  const cl_int value = 4;
  clSetKernelArg(kernel, 0, sizeof(cl_mem), out.address());
  clSetKernelArg(kernel, 1, sizeof value, &value);
  REQUIRE_OK(basic_fill(&once, out, 3));
  REQUIRE_OK(kb_release_module(basic_module()));
  REQUIRE_OK(clEnqueueNDRangeKernel(kb_default_queue(), kernel, 1, nullptr, once.global.size,
                                    nullptr, 0, nullptr, nullptr));
  CHECK(read(out) == Ints{4});
}

TEST_CASE("tables of a later version are refused") {
  void *state = nullptr;
  kb_module module = *basic_module();
  module.abi_version = KB_ABI_VERSION + 1;
  module.state = &state;
  CHECK_FAILS(kb_build(&module, nullptr), CL_INVALID_PROGRAM, "'basic'", "generate it again");
}
