// Tables and providers of a later version are refused.
#include "ops.kb.h"
#include "support/catch.hpp"
#include "world.kb.h"

#include <kernelbind/builtins.h>

#include <vector>

namespace kernelbind::test {

TEST_CASE("tables of a later version are refused") {
  const kb_module *original = GENERATE(world_module(), ops_module());
  INFO(original->name);
  void *state = nullptr;
  kb_module later = *original;
  later.abi_version = KB_ABI_VERSION + 1;
  later.state = &state;
  kb_kernel kernel = original->kernels[0];
  kernel.module = &later;

  const auto expect_refusal = [](cl_int status) {
    CHECK(status == CL_INVALID_PROGRAM);
    CHECK_THAT(kb_last_error(), contains("generate it again"));
  };
  const std::vector<kb_arg> args(kernel.parameter_count);
  kb_launch how{};
  how.global = kb_range1(1);
  kb_bound *bound = nullptr;
  cl_uint access = KB_ACCESS_NONE;
  expect_refusal(kb_enqueue(&kernel, &how, args.data()));
  expect_refusal(kb_bind(&kernel, &bound, args.data()));
  expect_refusal(kb_get_access(&kernel, 0, &access));
  expect_refusal(kb_build(&later, nullptr));
  expect_refusal(kb_set_options(&later, "-w"));
}

TEST_CASE("code of release 0.1 refuses files from elsewhere, and says why") {
  kb_option_set *options = nullptr;
  REQUIRE(kb_create_options("", &options) == CL_SUCCESS);
  REQUIRE(kb_add_include(options, "rule.h", "") == CL_SUCCESS);
  CHECK(kb_build_with(world_module(), options, nullptr) == CL_INVALID_BUILD_OPTIONS);
  CHECK_THAT(kb_last_error(), contains("'rule.h'") && contains("0.1: generate it again"));
  kb_release_options(options);

  setenv("KERNELBIND_SOURCE_DIR", "/", 1);
  kb_release_module(world_module());
  kb_release_module(ops_module());
  unsetenv("KERNELBIND_SOURCE_DIR");
  CHECK(kb_build(world_module(), nullptr) == CL_INVALID_VALUE);
  CHECK_THAT(kb_last_error(), contains("KERNELBIND_SOURCE_DIR") && contains("generate it again"));
  CHECK(kb_build(ops_module(), nullptr) == CL_SUCCESS); // Built-ins are never read from there.
  kb_release_module(world_module());
  kb_release_module(ops_module());
}

TEST_CASE("a provider of version 1 is taken, and a later one refused") {
  static const kb_provider first{
      .version = 1,
      .name = "idle",
      .serves = [](const char *, cl_device_id) -> cl_bool { return CL_FALSE; },
      .prepare = [](const kb_provider_call *) -> void * { return nullptr; },
      .run = [](void *, const kb_provider_buffer *) -> const char * { return nullptr; },
      .release_plan = [](void *) {},
      .release_kept = nullptr,
      .reserved = {},
      .is_on_request = nullptr};
  CHECK(kb_add_provider(&first) == CL_SUCCESS);

  kb_provider later = first;
  later.version = KB_PROVIDER_VERSION + 1;
  CHECK(kb_add_provider(&later) == CL_INVALID_VALUE);
  CHECK_THAT(kb_last_error(), contains("version"));
}

} // namespace kernelbind::test
