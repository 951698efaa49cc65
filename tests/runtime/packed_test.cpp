// C++ launches of kernels that take only buffers and numbers, which have a path of their own. It is
// taken from a kernel's second launch on a queue, so each test starts with one that warms it up.
#include "fixture.hpp"

#include "basic.kb.h"
#include "basic.kb.hpp"
#include "reach.kb.hpp"

#include <kernelbind/trace.hpp>

#include <algorithm>

using namespace kernelbind::test;

namespace {

struct Warm {
  Warm() { basic::fill(one, out, 0); }
  ~Warm() { kb_finish(queue.handle()); }

  /// A kernel whose bounds are checked takes another branch, so each test runs both ways.
  static const char *bounds_setting() { return GENERATE(as<const char *>{}, "on", "off"); }
  Ints result() const { return out.read(kb::transfer().on(queue)); }

  Variable debugging{"KERNELBIND_DEBUG", "0"};
  Variable bounds{"KERNELBIND_BOUNDS", bounds_setting()};
  kb::queue queue{kb::queue_options::in_order};
  kb::launch one = kb::launch(1).on(queue);
  kb::buffer<cl_int> out{Ints(4)};
};

} // namespace

TEST_CASE_METHOD(Warm, "a packed argument is set unless it is known to be the same", "[packed]") {
  const kb::buffer<cl_long> totals(std::vector<cl_long>(2)), other(std::vector<cl_long>(2));
  const auto sets = [&](const kb::buffer<cl_long> &to, cl_int slot, cl_long amount) {
    return spy::growth(spy::arguments_set, [&] { basic::tally(one, to, slot, amount); });
  };
  const cl_long high = cl_long{1} << 40;
  CHECK(sets(totals, 0, 0) == 3);
  // The bits of 0 and 1 are those of an unknown buffer and of shared virtual memory.
  CHECK(sets(totals, 0, 0) == 0);
  CHECK(sets(totals, 1, 1) == 2);
  CHECK(sets(totals, 1, 1) == 0);
  CHECK(sets(totals, 1, high + 1) == 1);
  CHECK(sets(other, 1, high + 1) == 1);
  // A launch from C shares the cl_kernel, and what is known of its arguments.
  const kb_launch from_c = one.raw();
  REQUIRE_OK(basic_tally(&from_c, totals.handle(), 0, 5));
  CHECK(sets(other, 0, 5) == 1);
  CHECK(sets(other, 0, -1) == 1);
  queue.finish();
  CHECK(totals.read() == std::vector<cl_long>{5, high + 3});
  CHECK(other.read() == std::vector<cl_long>{4, high + 1});
}

TEST_CASE_METHOD(Warm, "a packed buffer with no identity is always set", "[packed]") {
  const Memory first = buffer({0}), second = buffer({0});
  const kb_range sizes[] = {kb_range1(1), {}};
  for (cl_mem each : {cl_mem(first), cl_mem(second)}) {
    const kb_packed_arg args[] = {{kb::detail::packed_arg_of(each).value, KB_IDENTITY_UNKNOWN},
                                  kb::detail::packed_arg_of(cl_int{6})};
    REQUIRE_OK(kb_enqueue_packed(basic::fill.handle(), queue.handle(), sizes, args, nullptr));
    CHECK(read(each, 1, queue.handle()) == Ints{6});
  }
}

TEST_CASE("a kernel whose arguments do not fit the packed form is refused", "[packed]") {
  const kb_range sizes[] = {kb_range1(1), {}};
  const std::vector<kb_packed_arg> args(KB_MAX_PACKED_ARGS + 1);
  const kb::event earlier = basic::nothing(kb::launch(1));
  cl_event event = earlier.handle();
  CHECK_FAILS(kb_enqueue_packed(basic::values.handle(), nullptr, sizes, args.data(), &event),
              CL_INVALID_ARG_SIZE, "'d' (int4) is too large");
  CHECK(event == nullptr);

  const std::vector parameters(args.size(), basic::fill.handle()->parameters[1]);
  kb_kernel wide = *basic::fill.handle();
  wide.parameters = parameters.data();
  wide.parameter_count = parameters.size();
  CHECK_FAILS(kb_enqueue_packed(&wide, nullptr, sizes, args.data(), nullptr),
              CL_INVALID_KERNEL_ARGS, "65 arguments are too many");
  earlier.wait();
}

TEST_CASE_METHOD(Warm, "a warm C++ launch keeps its sizes and options", "[packed]") {
  CHECK(basic::fill(kb::launch(4).local(2).on(queue), out, 1));
  CHECK_FALSE(basic::fill(kb::launch(3).on(queue).no_event(), out, 2));
  basic::fill(kb::launch(one).offset(1), out, 3);
  basic::fill(kb::launch(1).local(2).round_up().on(queue), out, 4);
  CHECK(basic::fill(kb::launch(one).blocking(), out, 5).done());
  CHECK(spy::growth(spy::launches, [&] { basic::fill(kb::launch(0).on(queue), out, 6).wait(); }) ==
        0);
  CHECK_THROWS_WITH(basic::fill(kb::launch(4).local(2, 2).on(queue), out, 7),
                    contains("dimension"));
  CHECK_THROWS_WITH(basic::fill(kb::launch().on(queue), out, 8), contains("global size"));
  CHECK(result() == Ints{5, 4, 2, 1});

  const kb::event before = basic::fill(one, out, 9);
  basic::fill(kb::launch(one).after(before), out, 10);
  CHECK(spy::last_wait_count == 1);
}

TEST_CASE_METHOD(Warm, "a packed launch that the driver refuses is reported", "[packed]") {
  spy::next_launch_status = CL_OUT_OF_RESOURCES;
  CHECK_THROWS_WITH(basic::fill(one, out, 1),
                    contains("kernel 'fill'") && contains("clEnqueueNDRangeKernel"));
  spy::argument_status = CL_INVALID_ARG_VALUE;
  CHECK_THROWS_WITH(basic::fill(one, out, 2), contains("clSetKernelArg failed"));
  spy::argument_status = CL_SUCCESS;
  CHECK(result()[0] == 0);
  basic::fill(one, out, 2);
  CHECK(result()[0] == 2);
}

TEST_CASE_METHOD(Warm, "packed launches go from one kernel and queue to another", "[packed]") {
  const kb::buffer<cl_int> terms(Ints{10});
  for (cl_int round = 1; round <= 4; ++round) {
    basic::fill(one, out, round);
    basic::add(one, out, terms).wait();
    const kb::queue other(kb::queue_options::in_order);
    for (int again = 0; again < 2; ++again) {
      const kb::event done = basic::add(kb::launch(1).on(other), out, terms);
      CHECK(kb::detail::info<cl_command_queue>(clGetEventInfo, done.handle(),
                                               CL_EVENT_COMMAND_QUEUE) == other.handle());
      done.wait();
    }
    // That drops the launchers, and the last one with them.
    kb::release_module(basic::module());
    basic::add(kb::launch(1).on(other), out, terms).wait();
    CHECK(result()[0] == round + 40);
  }
}

TEST_CASE_METHOD(Warm, "a trace that starts between packed launches has the later", "[packed]") {
  basic::fill(one, out, 1);
  kb::start_trace();
  basic::fill(one, out, 2);
  basic::fill(one, out, 3).wait();
  kb::stop_trace();
  const auto totals = kb::get_trace_summary();
  const auto fills = std::ranges::find(totals, std::string_view("fill"), &kb::trace_total::name);
  REQUIRE(fills != totals.end());
  CHECK(fills->calls == 2);
}

TEST_CASE_METHOD(Warm, "packed launches change between buffers and shared memory", "[packed]") {
  SKIP_UNLESS(platform() != "oclgrind" && platform() != "intel-fpga" && !is_board() && !is_wine() &&
                  device_info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) != 0,
              "shared virtual memory");
  const kb::svm<cl_int> shared(1, queue);
  for (cl_int round = 1; round <= 2; ++round) {
    basic::fill(one, out, round);
    basic::fill(one, shared, round + 10);
    basic::fill(kb::launch(one).no_event(), shared, round + 20);
    CHECK(shared.read() == Ints{round + 20});
    basic::fill(one, out, round + 30);
    CHECK(result()[0] == round + 30);
  }
}

TEST_CASE("a packed launch that passed vouches for no other", "[packed][bounds]") {
  const kb::buffer<cl_int> small(8), large(16), in(Ints(16, 3));
  const kb::launch all(16);
  for (int round = 0; round < 3; ++round) {
    reach::copy(all, large, in, nullptr, 16);
    CHECK_THROWS_WITH(reach::copy(all, small, in, nullptr, 16), contains("8 of 'out'"));
    CHECK_THROWS_WITH(reach::copy(all, large, in, small, 16), contains("8 of 'spare'"));
    CHECK_THROWS_WITH(reach::copy(all, large, nullptr, nullptr, 16), contains("'in'"));
    reach::copy(all, small, in, nullptr, 8);
    CHECK_THROWS_WITH(reach::copy(all, small, in, nullptr, 9), contains("8 of 'out'"));
    reach::copy(kb::launch(8), small, in, nullptr, 9);
    CHECK_THROWS_WITH(reach::copy(kb::launch(9), small, in, nullptr, 9), contains("8 of 'out'"));
  }
  kb::finish();
}
