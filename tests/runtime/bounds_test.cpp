// The check before a launch, on each way to launch. tests/bounds has what it can prove.
#include "fixture.hpp"
#include "reach.kb.h"
#include "reach.kb.hpp"

#include <kernelbind/binary.h>

using namespace kernelbind::test;

namespace {

cl_int fill_over(size_t count, cl_mem out, cl_int value = 1) {
  const kb_launch how = over(count);
  return reach_fill(&how, out, value);
}

cl_int copy_over(size_t count, cl_mem out, cl_mem in, cl_mem spare, cl_int n) {
  const kb_launch how = over(count);
  return reach_copy(&how, out, in, spare, n);
}

std::string refusal(cl_int status) {
  return status == CL_INVALID_BUFFER_SIZE ? kb_last_error() : kb_status_name(status);
}

/// For launches that would overrun if they got as far as the driver.
bool reaches_driver(const kb_launch &how, cl_mem out) {
  spy::next_launch_status = CL_OUT_OF_RESOURCES;
  const cl_int status = reach_fill(&how, out, 1);
  spy::next_launch_status = 0;
  return status == CL_OUT_OF_RESOURCES;
}

} // namespace

TEST_CASE("a launch that would overrun is refused, and nothing is enqueued", "[bounds]") {
  const Memory out = buffer(Ints(1000));
  REQUIRE_OK(fill_over(1000, out, 7));
  for (int round = 0; round < 2; ++round) {
    cl_event event = nullptr;
    kb_launch how = over(1024);
    how.event = &event;
    how.blocking = round;
    CHECK(spy::growth(spy::launches,
                      [&] { CHECK(reach_fill(&how, out, 8) == CL_INVALID_BUFFER_SIZE); }) == 0);
    CHECK(kb_last_error() == std::string("kernel 'fill' (reach.cl:5) would write element 1000 of "
                                         "'out', which has 1000; the range is 1024"));
    CHECK(event == nullptr);
  }
  CHECK(read(out, 1000) == Ints(1000, 7));
}

TEST_CASE("a launch that passed vouches for no other", "[bounds]") {
  const Memory small = buffer(Ints(8)), large = buffer(Ints(16)), in = buffer(Ints(16, 3));
  // The later rounds meet what was remembered of the first.
  for (int round = 0; round < 3; ++round) {
    REQUIRE_OK(copy_over(16, large, in, nullptr, 16));
    CHECK_THAT(refusal(copy_over(16, small, in, nullptr, 16)), contains("8 of 'out'"));
    CHECK_THAT(refusal(copy_over(16, large, in, small, 16)), contains("8 of 'spare'"));
    CHECK_THAT(refusal(copy_over(16, large, nullptr, nullptr, 16)),
               contains("would read 'in', which is null"));
    REQUIRE_OK(copy_over(16, small, in, nullptr, 8));
    CHECK_THAT(refusal(copy_over(16, small, in, nullptr, 9)), contains("8 of 'out'"));
    REQUIRE_OK(copy_over(8, small, in, nullptr, 9));
    CHECK_THAT(refusal(copy_over(9, small, in, nullptr, 9)), contains("the range is 9"));
    REQUIRE_OK(copy_over(16, nullptr, nullptr, nullptr, 0));
    CHECK_THAT(refusal(copy_over(16, nullptr, in, nullptr, 1)), contains("'out', which is null"));
  }
  CHECK(read(small, 8) == Ints(8, 3));
}

TEST_CASE("offsets, rounding, sub-buffers and local memory count", "[bounds]") {
  const Memory whole = buffer(Ints(4096));
  Memory part;
  REQUIRE_OK(kb_create_sub_buffer(whole, 0, 10 * sizeof(cl_int), part.address()));
  CHECK_THAT(refusal(fill_over(11, part)), contains("element 10 of 'out', which has 10"));
  REQUIRE_OK(fill_over(10, part));
  kb_launch how = over(10);
  how.offset = kb_range1(1);
  CHECK_THAT(refusal(reach_fill(&how, part, 1)), contains("10 from offset 1"));
  how = over(10);
  how.local = kb_range1(4);
  how.flags = KB_LAUNCH_ROUND_UP;
  CHECK_THAT(refusal(reach_fill(&how, part, 1)), contains("the range is 12"));
  REQUIRE_OK(reach_reverse(&how, whole, 4));
  CHECK_THAT(refusal(reach_reverse(&how, whole, 3)),
             contains("element 3 of 'staged', which has 3; the range is 12 in groups of 4"));
  kb::finish();
}

TEST_CASE("C++, bound kernels and groups of kernels are checked", "[bounds]") {
  // More buffers than the runtime remembers the sizes of.
  for (size_t size = 1; size < 40; ++size) {
    const kb::buffer<cl_int> out(size);
    reach::fill(kb::launch(size), out, 1);
    CHECK_THROWS_WITH(reach::fill(kb::launch(size + 1), out, 1), contains("would write"));
  }
  const Memory out = buffer(Ints(8));
  Bound bound;
  REQUIRE_OK(reach_fill_bind(bound.address(), out, 5));
  const kb_launch how = over(9);
  CHECK_THAT(refusal(kb_launch_bound(&how, bound)), contains("element 8"));
  CHECK_THAT(refusal(kb_warm_up(&how, bound)), contains("element 8"));
  std::array<kb_stage, 2> stages{};
  stages[0].bound = stages[1].bound = bound;
  stages[0].global = kb_range1(8);
  stages[1].global = kb_range1(9);
  CHECK(spy::growth(spy::launches, [&] {
          CHECK_THAT(refusal(kb_launch_together(nullptr, stages.data(), 2)), contains("element 8"));
        }) == 0);
  CHECK(read(out, 8) == Ints(8));
}

TEST_CASE("the check can be turned off, and is off under run-time macros", "[bounds]") {
  const Memory out = buffer(Ints(8));
  kb_launch how = over(9);
  CHECK_FALSE(reaches_driver(how, out));
  how.flags = KB_LAUNCH_UNCHECKED;
  CHECK(reaches_driver(how, out));
  CHECK(kb::launch(9).unchecked().raw().flags == KB_LAUNCH_UNCHECKED);

  const kb::buffer<cl_int> one(1);
  reach::fill(kb::launch(9).options(kb::options().define("STRIDE", 0)), one, 4);
  CHECK(one.read() == Ints{4});
  CHECK_THROWS_WITH(reach::fill(kb::launch(9).options(kb::options("-cl-mad-enable")), one, 4),
                    contains("would write"));

  // The variable is read at a kernel's first launch on a queue.
  std::vector<Queue> queues;
  for (const std::string setting : {"off", "0", "on", "1"}) {
    const Variable set("KERNELBIND_BOUNDS", setting.c_str());
    how = over(9, queues.emplace_back(new_queue()));
    if (setting == "off" || setting == "0")
      CHECK(reaches_driver(how, out));
    else
      CHECK(reach_fill(&how, out, 1) == CL_INVALID_BUFFER_SIZE);
  }
  const Variable wrong("KERNELBIND_BOUNDS", "no");
  how = over(8, queues.emplace_back(new_queue()));
  CHECK_FAILS(reach_fill(&how, out, 1), CL_INVALID_VALUE, "KERNELBIND_BOUNDS is 'no'");
}

TEST_CASE("KERNELBIND_DEBUG refuses a read past the end", "[bounds]") {
  const Memory out = buffer(Ints(16)), in = buffer(Ints(8));
  const Variable debug("KERNELBIND_DEBUG", "1");
  const Queue queue = new_queue();
  const kb_launch how = over(16, queue);
  CHECK_THAT(refusal(reach_copy(&how, out, in, nullptr, 9)),
             contains("would read element 8 of 'in', which has 8"));
}
