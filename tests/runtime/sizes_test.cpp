#include "fixture.hpp"

#include "basic.kb.h"
#include "limited.kb.h"
#include "shapes.kb.h"

#include <bit>

using namespace kernelbind::test;

TEST_CASE("global size, local size and offset reach the kernel") {
  const Memory out = buffer(Ints(9));
  kb_launch how = over(kb_range3(4, 6, 2));
  how.local = kb_range3(2, 3, 1);
  for (int round = 0; round < 2; ++round) {
    REQUIRE_OK(shapes_unbound(&how, out));
    CHECK(read(out, 9) == Ints{4, 6, 2, 2, 3, 1, 0, 0, 0});
  }
  how.offset = kb_range3(5, 0, 7);
  REQUIRE_OK(shapes_unbound(&how, out));
  CHECK(read(out, 9) == Ints{4, 6, 2, 2, 3, 1, 5, 0, 7});
}

TEST_CASE("bad sizes are named with the kernel") {
  const Memory out = buffer(Ints(128));
  Event event;
  kb_launch how = over(100);
  REQUIRE_OK(basic_fill(&how, out, 0));
  const auto fill = [&] {
    // A failure must not leave this for the caller to release.
    *event.address() = reinterpret_cast<cl_event>(&how);
    how.event = event.address();
    const cl_int status = basic_fill(&how, out, 1);
    CHECK(std::exchange(*event.address(), nullptr) == nullptr);
    return status;
  };
  how.local = kb_range1(64);
  CHECK_FAILS(fill(), CL_INVALID_WORK_GROUP_SIZE, "kernel 'fill'", "basic.cl:6", "global size 100",
              "local size 64", "not a multiple");
  how.local = kb_range1(0);
  CHECK_FAILS(fill(), CL_INVALID_WORK_GROUP_SIZE, "zero");
  how.local = kb_range2(10, 1);
  CHECK_FAILS(fill(), CL_INVALID_WORK_DIMENSION, "local size has 2");
  how.global = how.local = kb_range1(1 << 30);
  CHECK(fill() != CL_SUCCESS);
  CHECK_THAT(kb_last_error(), contains("has at most"));

  how = over(100);
  how.offset = kb_range2(0, 0);
  CHECK_FAILS(fill(), CL_INVALID_WORK_DIMENSION, "offset has 2");
  how.offset = kb_range1(SIZE_MAX - 5);
  CHECK_FAILS(fill(), CL_INVALID_GLOBAL_OFFSET, "size_t");
  how = over(kb_range{4, {1, 1, 1}});
  CHECK_FAILS(fill(), CL_INVALID_WORK_DIMENSION, "4 dimensions");
  how = over(kb_range{0, {1, 1, 1}});
  CHECK_FAILS(fill(), CL_INVALID_WORK_DIMENSION, "no global size");
  how = over(100);
  how.reserved[1] = 1;
  CHECK_FAILS(fill(), CL_INVALID_VALUE, "reserved");
  how.options = std::bit_cast<const kb_option_set *>(uintptr_t{8}); // As if not initialised.
  CHECK_FAILS(fill(), CL_INVALID_VALUE, "reserved");
  how = over(100);
  how.wait_count = 1;
  CHECK_FAILS(fill(), CL_INVALID_EVENT_WAIT_LIST, "null");
  CHECK_FAILS(basic_fill(nullptr, out, 1), CL_INVALID_WORK_DIMENSION, "no global size");
  CHECK(read(out, 128) == Ints(128));
}

TEST_CASE("a required group size is filled in or enforced, and follows the options") {
  const Memory out = buffer(Ints(9));
  kb_launch how = over(kb_range2(8, 4));
  // The second time, the program comes from the cache.
  for (int round = 0; round < 2; ++round) {
    REQUIRE_OK(kb_release_module(shapes_module()));
    REQUIRE_OK(shapes_tiled(&how, out));
    CHECK(read(out, 6) == Ints{8, 4, 1, 4, 2, 1});
  }
  REQUIRE_OK(kb_set_options(shapes_module(), "-DTILE=8"));
  REQUIRE_OK(shapes_tiled(&how, out));
  CHECK(read(out, 6) == Ints{8, 4, 1, 8, 2, 1});
  REQUIRE_OK(kb_set_options(shapes_module(), nullptr));

  how.local = kb_range2(4, 2);
  REQUIRE_OK(shapes_tiled(&how, out));
  how.local = kb_range2(2, 2);
  CHECK_FAILS(shapes_tiled(&how, out), CL_INVALID_WORK_GROUP_SIZE, "'tiled'", "4x2x1", "2x2");
  how = over(8);
  CHECK_FAILS(shapes_tiled(&how, out), CL_INVALID_WORK_GROUP_SIZE, "4x2x1", "global size is 8");
  how = over(kb_range2(6, 2));
  CHECK_FAILS(shapes_tiled(&how, out), CL_INVALID_WORK_GROUP_SIZE, "6x2", "4x2");
}

TEST_CASE("an FPGA kernel's limits are enforced on any driver") {
  const Memory out = buffer(Ints(60));
  kb_launch how{};
  REQUIRE_OK(limited_task(&how, out));
  how = over(1);
  REQUIRE_OK(limited_task(&how, out));
  how = over(2);
  CHECK_FAILS(limited_task(&how, out), CL_INVALID_GLOBAL_WORK_SIZE, "single work-item");
  CHECK(read(out) == Ints{2});

  how = over(60);
  REQUIRE_OK(limited_narrow(&how, out));
  CHECK(read(out, 60) == Ints(60, 6));
  how.local = kb_range1(10);
  CHECK_FAILS(limited_narrow(&how, out), CL_INVALID_WORK_GROUP_SIZE, "8x1x1", "10");

  how = over(1);
  how.offset = kb_range1(0);
  REQUIRE_OK(limited_from_zero(&how, out));
  how.offset = kb_range1(1);
  CHECK_FAILS(limited_from_zero(&how, out), CL_INVALID_GLOBAL_OFFSET, "'from_zero'");

  how = over(1);
  REQUIRE_OK(limited_small(&how, out, 16));
  CHECK_FAILS(limited_small(&how, out, 17), CL_INVALID_ARG_SIZE, "68 bytes",
              "local_mem_size is 64");
  CHECK(read(out) == Ints{5});
}

TEST_CASE("an empty range runs nothing, yet keeps the order") {
  const Memory out = buffer({0});
  const Queue other = new_queue();
  Event first, second;
  kb_launch how = over(1, other);
  how.event = first.address();
  REQUIRE_OK(basic_fill(&how, out, 1));

  how = over(kb_range2(5, 0));
  CHECK(spy::growth(spy::launches, [&] {
          REQUIRE_OK(basic_fill(&how, out, 2));
          how.wait = first.address();
          how.wait_count = 1;
          how.event = second.address();
          REQUIRE_OK(basic_fill(&how, out, 2));
        }) == 0);
  REQUIRE_OK(kb_wait(second.address(), 1));
  cl_int status = CL_QUEUED;
  clGetEventInfo(first, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  CHECK(status == CL_COMPLETE);
  CHECK(read(out) == Ints{1});
}
