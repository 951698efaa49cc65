// Where the runtimes of FPGA boards differ from the other drivers. layer.cpp plays their part.
#include "card.kb.hpp"
#include "support/platform.hpp"

#include <array>
#include <thread>

namespace kernelbind::test {
namespace {

using Ints = std::vector<cl_int>;
using Buffer = kb::buffer<cl_int>;

/// Turns on one of the layer's variables.
class Setting {
public:
  explicit Setting(const char *name) : name_(name) { setenv(name, "1", 1); }
  Setting(const Setting &) = delete;
  ~Setting() { unsetenv(name_); }

private:
  const char *name_;
};

/// Each test starts with no program on the device.
struct Board {
  Board() { kb::release_module(card_module()); }
  Setting banks{"BOARD_BANKS"};
};

struct Gate {
  void open() const { clSetUserEventStatus(event.handle(), CL_COMPLETE); }
  kb::event event = kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr));
};

bool runs_bitstream(const kb_kernel *kernel, const kb::queue &queue = kb::default_queue()) {
  cl_uint form = KB_FORM_SOURCE;
  const char *why = "";
  REQUIRE(kb_get_form(kernel, queue.handle(), &form, &why) == CL_SUCCESS);
  UNSCOPED_INFO(why);
  return form == KB_FORM_BINARY;
}

kb_transfer behind(const cl_event &event) {
  kb_transfer how{};
  how.wait = &event;
  how.wait_count = 1;
  return how;
}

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

TEST_CASE_METHOD(Board, "the device switches between programs by itself") {
  kb::build(card_module());
  for (int round = 0; round < 2; ++round) {
    // It is still to run when the other program is asked for.
    const Gate gate;
    card::add(kb::launch(1).after(gate.event), Buffer::of({1}), Buffer::of({2}));
    const std::jthread opener([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      gate.open();
    });
    const auto x = Buffer::of({3});
    card::negate(kb::launch(1), x);
    CHECK(x.read() == Ints{-3});
    CHECK(runs_bitstream(card::negate.handle()));
  }
  CHECK(runs_bitstream(card::add.handle()));
}

TEST_CASE_METHOD(Board, "a switch that cannot be made says why", "[xrt]") {
  const auto x = Buffer::of({1});
  CHECK_THROWS_WITH(kb::launch_together(kb::launch(), {{kb::launch(1), card::add.bind(x, x)},
                                                       {kb::launch(1), card::negate.bind(x)}}),
                    contains("holds one program at a time"));
  card::add(kb::launch(1), x, x);
  CHECK_THAT(kb::get_form(card::negate).why, contains("first release the buffers"));
  CHECK(x.read() == Ints{2});
}

TEST_CASE_METHOD(Board, "a board that is in use hides no other", "[intel]") {
  const std::vector<kb::device> all = kb::devices();
  const Setting busy("BOARD_BUSY");
  CHECK(kb::devices() == all);
  for (const char *selector : {"", "fpga", "intel", "a10gx", "1"})
    CHECK(kb::find_device(selector) == all.at(1));
  CHECK_THROWS_WITH(kb::find_device("0"), contains("device 0 cannot be opened"));
}

TEST_CASE_METHOD(Board, "the simulator is offered a binary for any board", "[intel]") {
  const Setting simulator("BOARD_SIMULATOR");
  const kb::queue queue(kb::devices().at(1));
  REQUIRE_THAT(queue.device().name(), Catch::Matchers::StartsWith("SimulatorDevice"));
  CHECK(runs_bitstream(card::add.handle(), queue));
}

} // namespace
} // namespace kernelbind::test
