// Where the runtimes of FPGA boards differ from the other drivers.
#include "boards/board.hpp"

#include <array>
#include <thread>

namespace kernelbind::test {
namespace {

TEST_CASE_METHOD(Board, "the device is an FPGA with memory of its own") {
  CHECK(kb::default_device().kind() == "fpga");
  cl_bool shares = CL_TRUE;
  REQUIRE(kb_shares_host_memory(kb_default_device(), &shares) == CL_SUCCESS);
  CHECK_FALSE(shares);
}

TEST_CASE_METHOD(Board, "a temporary lasts until its launch has run") {
  const Gate gate;
  const auto sum = Buffer::of({1, 2});
  card::add(kb::launch(2).after(gate.event), sum, Buffer::of({10, 20}));
  card::add(kb::launch(2), sum, Buffer::of({100, 200}));
  gate.open();
  CHECK(sum.read() == Ints{111, 222});
}

TEST_CASE_METHOD(Board, "a temporary lasts until it has been copied") {
  const Gate gate;
  cl_event held = gate.event.handle();
  const kb_transfer how = behind(held);
  const Buffer to(2);
  REQUIRE(kb_copy_buffer(&how, Buffer::of({5, 6}).handle(), 0, to.handle(), 0, 8) == CL_SUCCESS);
  gate.open();
  CHECK(to.read() == Ints{5, 6});
}

TEST_CASE_METHOD(Board, "a fill takes its pattern at the call") {
  // OpenCL repeats the first by itself, and not the second.
  const size_t length = GENERATE(1, 3);
  const Gate gate;
  cl_event held = gate.event.handle();
  const kb_transfer how = behind(held);
  const Buffer x(3);
  std::array<cl_int, 3> pattern{7, 8, 9};
  REQUIRE(kb_fill_buffer(&how, x.handle(), 0, 12, pattern.data(), 4 * length) == CL_SUCCESS);
  pattern = {};
  gate.open();
  CHECK(x.read() == (length == 1 ? Ints{7, 7, 7} : Ints{7, 8, 9}));
}

TEST_CASE_METHOD(Board, "nothing blocks behind an event that the caller has yet to set") {
  const Gate gate;
  const auto sum = Buffer::of({1}), x = Buffer::of({2});
  const kb::event first = card::add(kb::launch(1).after(gate.event), sum, x);
  kb::event second;
  SECTION("polling and flushing") {
    CHECK_FALSE(first.done());
    kb::default_queue().flush();
    second = card::add(kb::launch(1), sum, x);
  }
  SECTION("a wait across queues") {
    second = card::add(kb::launch(1).on(kb::queue(kb::default_device())).after(first), sum, x);
  }
  SECTION("kernels launched together") {
    second = kb::launch_together(kb::launch(), {{kb::launch(1), card::add.bind(sum, x)}});
  }
  gate.open();
  while (!second.done())
    std::this_thread::yield();
  CHECK(sum.read() == Ints{5});
}

TEST_CASE_METHOD(Board, "a part of a part outlives its buffer") {
  const size_t step = kb::default_device().info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 32;
  Ints values(3 * step);
  values[2 * step] = 4;
  const auto part = Buffer(values).sub_buffer(step, 2 * step);
  CHECK(part.sub_buffer(step, 1).read() == Ints{4});
}

TEST_CASE_METHOD(Board, "a bitstream that prints is not stale") {
  CHECK(runs_bitstream(card::negate.handle()));
  const auto x = Buffer::of({3});
  card::negate(kb::launch(1), x);
  CHECK(x.read() == Ints{-3});
}

TEST_CASE_METHOD(Board, "a buffer is written before the first launch") {
  const Buffer sum(2);
  sum.write(Ints{1, 2});
  card::add(kb::launch(2), sum, sum);
  CHECK(sum.read() == Ints{2, 4});
  CHECK(runs_bitstream(card::add.handle()));
}

TEST_CASE_METHOD(Board, "a sub-device outlasts the runtime's references to it") {
  const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  cl_device_id part = nullptr;
  REQUIRE(clCreateSubDevices(kb_default_device(), one_unit, 1, &part, nullptr) == CL_SUCCESS);
  for (int round = 0; round < 2; ++round)
    CHECK(kb::device::borrow(part).kind() == "fpga");
  cl_uint count = 0;
  clGetDeviceInfo(part, CL_DEVICE_REFERENCE_COUNT, sizeof count, &count, nullptr);
  REQUIRE(count == 1);
  clReleaseDevice(part);
}

TEST_CASE_METHOD(Board, "an image's transfer takes its region at the call") {
  const Gate gate;
  cl_event held = gate.event.handle();
  const kb_transfer how = behind(held);
  const kb::image2d image({CL_R, CL_SIGNED_INT32}, {2, 1});
  const Ints pixels{5, 6};
  REQUIRE(kb_write_image(&how, image.handle(), nullptr, pixels.data(), 8) == CL_SUCCESS);
  gate.open();
  CHECK(image.read<cl_int>() == pixels);
}

TEST_CASE_METHOD(Board, "no event of the runtime's outlasts its context", "[intel]") {
  cl_device_id device = kb_default_device();
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  {
    cl_command_queue made = nullptr;
    REQUIRE(kb_create_queue(context, device, 0, &made) == CL_SUCCESS);
    const auto queue = kb::queue::borrow(made);
    clReleaseCommandQueue(made);
    const auto x = Buffer::of({1}, queue);
    Ints result(1);
    x.read_async(result, kb::transfer().via(kb::route::staged)).wait();
    CHECK(result == Ints{1});
    // A copy between contexts leaves events with the thread that watches them.
    const Gate gate;
    const Buffer other(1);
    const kb::event copied = x.copy_to(other, kb::transfer().after(gate.event));
    gate.open();
    CHECK(other.read() == Ints{1});
  }
  REQUIRE(kb_release_context(context) == CL_SUCCESS);
  clReleaseContext(context);
  const Buffer catches_up(1); // It waits for that thread.
}

TEST_CASE_METHOD(Board, "a board that is in use hides no other", "[intel]") {
  const std::vector<kb::device> all = kb::devices();
  const Setting busy("BOARD_BUSY");
  CHECK(kb::devices() == all);
  for (const char *selector : {"", "fpga", "intel", "a10gx", "1"})
    CHECK(kb::find_device(selector) == all.at(1));
  CHECK_THROWS_WITH(kb::find_device("0"), contains("device 0 cannot be opened"));
  CHECK_THROWS_WITH(kb::find_device("s10gx"), contains("no device that can be opened matches"));
}

TEST_CASE_METHOD(Board, "the simulator is offered a binary for any board", "[intel]") {
  const Setting simulator("BOARD_SIMULATOR");
  const kb::queue queue(kb::devices().at(1));
  REQUIRE_THAT(queue.device().name(), Catch::Matchers::StartsWith("SimulatorDevice"));
  CHECK(runs_bitstream(card::add.handle(), queue));
}

} // namespace
} // namespace kernelbind::test
