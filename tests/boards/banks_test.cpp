// A buffer on XRT gets its bank at its first launch, and every transfer works before and after.
#include "boards/board.hpp"
#include "support/comes_true.hpp"

#include <thread>

namespace kernelbind::test {
namespace {

struct SplitBanks : Board {
  Setting split{"BOARD_SPLIT"};
};

TEST_CASE_METHOD(SplitBanks, "buffers are written before their banks are known") {
  const Buffer sum(2), x(2);
  SECTION("a write") { x.write({10, 20}); }
  SECTION("fills") {
    x.fill(10);
    x.slice(1, 1).fill(20);
  }
  SECTION("a copy") { Buffer::of({10, 20}).copy_to(x); }
  SECTION("a mapping") {
    void *data = nullptr;
    REQUIRE(kb_map_buffer(nullptr, x.handle(), 0, 8, CL_MAP_WRITE, &data) == CL_SUCCESS);
    std::ranges::copy(Ints{10, 20}, static_cast<cl_int *>(data));
    REQUIRE(kb_unmap_buffer(nullptr, x.handle(), data) == CL_SUCCESS);
  }
  SECTION("pinned memory") {
    void *data = nullptr;
    REQUIRE(kb_allocate_pinned(nullptr, 8, &data) == CL_SUCCESS);
    std::ranges::copy(Ints{10, 20}, static_cast<cl_int *>(data));
    REQUIRE(kb_write_buffer(nullptr, x.handle(), 0, 8, data) == CL_SUCCESS);
    REQUIRE(kb_free_pinned(data) == CL_SUCCESS);
  }
  sum.write({1, 2});
  CHECK(x.read() == Ints{10, 20});
  CHECK(loads() == 0);
  card::add(kb::launch(2), sum, x);
  CHECK(sum.read() == Ints{11, 22});
}

TEST_CASE_METHOD(SplitBanks, "a write that is pending as its buffer gets a bank still arrives") {
  const Gate gate;
  const Ints values{10, 20};
  const auto sum = Buffer::of({1, 2}), x = Buffer::of({0, 0});
  x.write_async(values, kb::transfer().after(gate.event));
  card::add(kb::launch(2), sum, x);
  gate.open();
  CHECK(sum.read() == Ints{11, 22});
}

TEST_CASE_METHOD(SplitBanks, "copies and rectangles reach the device, in the queue's order") {
  const auto sum = Buffer::of({1, 2, 3, 4}), x = Buffer::of({10, 20, 30, 40});
  const auto fresh = Buffer::of({0, 0, 0, 0});
  kb_region column{};
  column.size = kb_range2(1, 2);
  column.grid = kb_range2(2, 2);
  const Gate gate;
  const kb_transfer later{};
  const Ints replacement{100, 300};
  card::add(kb::launch(4).after(gate.event), sum, x);
  REQUIRE(kb_write_rect(&later, x.handle(), &column, 4, replacement.data(), 8, nullptr) ==
          CL_SUCCESS);
  card::add(kb::launch(4), sum, x);
  REQUIRE(kb_copy_rect(&later, sum.handle(), &column, fresh.handle(), &column, 4) == CL_SUCCESS);
  fresh.slice(0, 1).copy_to(x.slice(3, 1));
  gate.open();
  CHECK(fresh.read() == Ints{111, 0, 333, 0});
  CHECK(x.read() == Ints{100, 20, 300, 111});
}

TEST_CASE_METHOD(SplitBanks, "a launch on a part keeps the rest of the buffer") {
  const size_t step = kb::default_device().info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 32;
  const Buffer whole(2 * step), part = whole.sub_buffer(step, 1);
  whole.fill(1);
  card::add(kb::launch(1), part, Buffer::of({5}));
  Ints wanted(2 * step, 1);
  wanted[step] = 6;
  CHECK(whole.read() == wanted);
  void *data = nullptr;
  REQUIRE(kb_map_buffer(nullptr, part.handle(), 0, 4, CL_MAP_READ, &data) == CL_SUCCESS);
  CHECK(*static_cast<cl_int *>(data) == 6);
  REQUIRE(kb_unmap_buffer(nullptr, part.handle(), data) == CL_SUCCESS);
}

TEST_CASE_METHOD(Board, "a launch waits while another thread moves its buffer", "[xrt]") {
  const size_t step = kb::default_device().info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 32;
  const Buffer whole(Ints(2 * step, 1));
  const Buffer first = whole.sub_buffer(0, 1), second = whole.sub_buffer(step, 1);
  const Setting slow("BOARD_SLOW");
  {
    const std::jthread other([&] { card::add(kb::launch(1), first, first); });
    for (cl_int bank = -1; bank < 0; std::this_thread::yield())
      clGetMemObjectInfo(whole.handle(), board::bank_query, sizeof bank, &bank, nullptr);
    card::add(kb::launch(1), second, second);
  }
  CHECK(std::ranges::count(whole.read(), 2) == 2);
}

TEST_CASE_METHOD(SplitBanks, "a write-only buffer keeps what the kernel leaves alone") {
  const Ints values{1, 2};
  cl_mem sum = nullptr;
  REQUIRE(kb_create_buffer(nullptr, CL_MEM_WRITE_ONLY, 8, values.data(), &sum) == CL_SUCCESS);
  const auto owner = Buffer::borrow(sum);
  clReleaseMemObject(sum);
  card::add(kb::launch(1), owner, Buffer::of({0}));
  CHECK(owner.read().at(1) == 2);
}

TEST_CASE_METHOD(SplitBanks, "a warm-up copies a buffer that has no bank") {
  const auto sum = Buffer::of({1}), x = Buffer::of({2});
  card::add.bind(sum, x).warm_up(kb::launch(1));
  card::add(kb::launch(1), sum, x);
  CHECK(sum.read() == Ints{3});
}

TEST_CASE_METHOD(Board, "a buffer of the user's own loads a program for its bank", "[xrt]") {
  // The runtime's own thread lets go of the last test's launches.
  REQUIRE(comes_true([] { return ask(board::is_loaded_query) == 0; }));
  cl_mem own = clCreateBuffer(kb_default_context(), CL_MEM_READ_WRITE, 4, nullptr, nullptr);
  const auto x = Buffer::borrow(own);
  clReleaseMemObject(own);
  x.write({7});
  CHECK(x.read() == Ints{7});
  CHECK(loads() == 1);
}

TEST_CASE_METHOD(Board, "a null buffer is refused before the driver sees it", "[xrt]") {
  const auto sum = Buffer::of({1});
  kb_launch how{};
  how.global = kb_range1(1);
  how.flags = KB_LAUNCH_UNCHECKED;
  CHECK(card_add(&how, sum.handle(), nullptr) == CL_INVALID_MEM_OBJECT);
  CHECK_THAT(kb_last_error(), contains("argument 1 'x' (global const int *) is null"));
}

} // namespace
} // namespace kernelbind::test
