// A device that holds one program switches by itself, unless the user's own objects are in the way.
#include "boards/board.hpp"
#include "guarded.kb.hpp"
#include "piping.kb.hpp"

#include <thread>

namespace kernelbind::test {
namespace {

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
  CHECK_THROWS_WITH(card::negate(kb::launch(1), x), contains("first release the buffers"));
  CHECK(x.read() == Ints{2});
}

TEST_CASE_METHOD(Board, "a buffer that no kernel has used survives a switch") {
  card::add(kb::launch(1), Buffer::of({1}), Buffer::of({2}));
  const Buffer x(1);
  x.write(Ints{3});
  card::negate(kb::launch(1), x);
  CHECK(x.read() == Ints{-3});
  CHECK(loads() == 2);
}

TEST_CASE_METHOD(Board, "the runtime's own events do not hinder a switch") {
  const Setting debug("KERNELBIND_DEBUG");
  const kb::queue queue(kb::default_device());
  card::add(kb::launch(1).on(queue), Buffer::of({1}), Buffer::of({2}));
  CHECK(runs_bitstream(card::negate.handle()));
}

TEST_CASE_METHOD(Board, "kernels that a pipe joins do not hinder a switch", "[xrt]") {
  kb::launch_together(kb::launch(), {{kb::launch(1), piping::produce.bind(1)},
                                     {kb::launch(1), piping::consume.bind(0)}});
  CHECK(runs_bitstream(card::add.handle()));
  CHECK(loads() == 2);
}

TEST_CASE_METHOD(Board, "checked kernels switch, and a bad access is reported afterwards") {
  guarded::add(kb::launch(2).unchecked(), Buffer::of({1, 2}), Buffer::of({3}));
  const auto x = Buffer::of({3});
  guarded::negate(kb::launch(1), x);
  CHECK(loads() == 2);
  CHECK_THROWS_WITH(kb::default_queue().finish(), contains("'x'"));
  CHECK(x.read() == Ints{-3});
}

TEST_CASE_METHOD(Board, "a switch does not wait for a transfer that needs no bank") {
  card::add(kb::launch(1), Buffer::of({1}), Buffer::of({2}));
  const Gate gate;
  const Ints values{3};
  const Buffer x(1);
  x.write_async(values, kb::transfer().after(gate.event));
  card::negate(kb::launch(1), x);
  gate.open();
  CHECK(x.read() == Ints{-3});
}

} // namespace
} // namespace kernelbind::test
