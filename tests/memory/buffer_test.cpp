// Buffers: their transfers, parts, mappings and errors.
#include "helpers.hpp"

#include <algorithm>
#include <array>
#include <random>

using namespace kernelbind::test;
using Ints = std::vector<int>;

namespace {

constexpr const char *doubling = "kernel void test(global int *x) { x[get_global_id(0)] *= 2; }";

std::size_t aligned_ints() {
  return kb::default_device().info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8 / sizeof(int);
}

template <class Host, class = void>
constexpr bool writes_async = false;
template <class Host>
constexpr bool
    writes_async<Host, std::void_t<decltype(kb::buffer<int>().write_async(std::declval<Host>()))>> =
        true;

static_assert(writes_async<Ints &> && !writes_async<Ints>, "a temporary would dangle");
static_assert(!writes_async<std::vector<float> &>);
static_assert(std::is_convertible_v<kb::buffer<int>, kb::buffer<const int>>);
static_assert(!std::is_constructible_v<kb::buffer<int>, kb::buffer<const int>>);
static_assert(!std::is_constructible_v<kb::buffer<int>, kb::buffer<float>>);
static_assert(!std::is_constructible_v<kb::buffer<int>, kb::slice<int>>);
static_assert(std::is_nothrow_move_constructible_v<kb::buffer<int>>);
static_assert(!std::is_copy_constructible_v<kb::mapping<int>>);

} // namespace

TEST_CASE("a buffer is made from any contiguous range") {
  const int array[] = {1, 2, 3};
  CHECK(kb::buffer(array).read() == Ints{1, 2, 3});
  CHECK(kb::buffer<const int>(std::array{4, 5}).read() == Ints{4, 5});
  CHECK(kb::buffer<int>(array + 1, 2).read() == Ints{2, 3});
  CHECK(kb::buffer<int>::of({7}).read() == Ints{7});
  CHECK(kb::buffer<const int>::filled(3, 9).read() == Ints{9, 9, 9});
  CHECK(kb::buffer<bool>::of({true, false}).read() == std::vector{true, false});
  CHECK(kb::buffer<int>(5).size_bytes() == 20);
}

TEST_CASE("copies share a buffer and its identity, and a move empties it") {
  kb::buffer<int> first = kb::buffer<int>::of({1, 2});
  const kb::buffer<const int> view = first;
  first.write({3, 4});
  CHECK(view.read() == Ints{3, 4});
  CHECK(view.identity() == first.identity());
  CHECK(kb::borrow<int>(first.handle()).identity() != first.identity());

  const kb::buffer<int> second = std::move(first);
  CHECK(second.identity() == view.identity());
  // NOLINTNEXTLINE(bugprone-use-after-move)
  CHECK((!first && first.empty() && first.identity() == 0));
}

TEST_CASE("random transfers of slices match the same on the host") {
  std::mt19937 random(7);
  Ints model = counting(500);
  const kb::buffer<int> buffer(model), other(model.size());
  for (int step = 0; step < 200; ++step) {
    const std::size_t first = random() % (model.size() + 1);
    const std::size_t size = random() % (model.size() - first + 1);
    const kb::slice<int> part = buffer.slice(first, size);
    int *const host = model.data() + first;
    switch (random() % 4) {
    case 0:
      std::iota(host, host + size, step);
      part.write({host, size});
      break;
    case 1:
      std::fill_n(host, size, step);
      part.fill(step);
      break;
    case 2:
      part.copy_to(other.slice(0, size));
      other.slice(0, size).copy_to(buffer.slice(0, size));
      std::memmove(model.data(), host, size * sizeof(int));
      break;
    default:
      for (int &value : part.map())
        ++value;
      std::for_each(host, host + size, [](int &value) { ++value; });
    }
    REQUIRE(buffer.read() == model);
  }
}

TEST_CASE("a fill takes a pattern of any size at any offset") {
  const std::size_t pattern_size = GENERATE(1, 3, 8, 12, 128, 256, 1000);
  const std::size_t offset = GENERATE(0, 5, 128);
  const bool uniform = GENERATE(false, true);
  CAPTURE(pattern_size, offset, uniform);
  std::vector<unsigned char> pattern(pattern_size, 7);
  if (!uniform)
    pattern = counting<unsigned char>(pattern_size, 1);
  const std::size_t size = 5 * pattern_size;
  std::vector<unsigned char> model(offset + size + 3, 0xEE);
  const kb::buffer buffer(model);
  REQUIRE(kb_fill_buffer(nullptr, buffer.handle(), offset, size, pattern.data(), pattern_size) ==
          0);
  for (std::size_t i = 0; i < size; ++i)
    model[offset + i] = pattern[i % pattern_size];
  CHECK(buffer.read() == model);
}

TEST_CASE("a large fill with a struct is complete when its event is") {
  using Point = std::array<int, 3>;
  const std::size_t size = runs_in_background() ? 450'000 : 100'000;
  const kb::buffer<Point> points(size);
  points.fill({1, 2, 3}).wait();
  const auto result = points.read(kb::queue(kb::queue_options::in_order));
  CHECK(std::size_t(std::count(result.begin(), result.end(), Point{1, 2, 3})) == size);
}

TEST_CASE("transfers of nothing succeed and give events") {
  const auto buffer = GENERATE(0, 1) ? kb::buffer<int>(0) : kb::buffer<int>();
  Ints none;
  CHECK(buffer.read().empty());
  CHECK(buffer.map().empty());
  CHECK(buffer.sub_buffer(0, 0).empty());
  for (const kb::event &event : {buffer.write_async(none), buffer.read_async(none), buffer.fill(1),
                                 buffer.copy_to(buffer), buffer.map().unmap()}) {
    REQUIRE(event);
    event.wait();
  }
  const auto full = kb::buffer<int>::of({1, 2, 3, 4});
  CHECK(full.slice(4, 0).read().empty());
  CHECK(full.sub_buffer(3, 0).empty());
  CHECK(full.rect(kb::region(0, 2).in(2, 2)).read().empty());
}

TEST_CASE("a kernel takes a sub-buffer, even one of another") {
  const std::size_t step = aligned_ints();
  Ints model = counting(4 * step);
  const kb::buffer<int> whole(model);
  const kb::buffer<int> inner = whole.sub_buffer(step, 3 * step).sub_buffer(step, 4);
  inner.write({1, 2, 3, 4});
  inner.slice(3, 1).fill(5);
  PlainKernel(doubling).run(4, inner);
  CHECK(inner.read() == Ints{2, 4, 6, 10});
  std::copy_n(Ints{2, 4, 6, 10}.begin(), 4, model.begin() + 2 * step);
  CHECK(whole.read() == model);
  CHECK_ERROR(inner.copy_to(whole.slice(2 * step + 1, 4)), "overlap");
  CHECK_ERROR(whole.sub_buffer(1, 1),
              "multiple of " + std::to_string(step * sizeof(int)) + " bytes, but is 4");
}

TEST_CASE("a sub-buffer outlives its buffer, and has parts of its own") {
  const std::size_t step = aligned_ints();
  const auto part = kb::buffer(counting(3 * step)).sub_buffer(step, 2 * step);
  CHECK(part.sub_buffer(step, 1).read() == Ints{int(2 * step)});
}

TEST_CASE("a device that shares the host's memory works in place") {
  kb::pinned<int> host(1024);
  std::fill(host.begin(), host.end(), 21);
  const auto buffer = kb::buffer<int>::wrap(host);
  PlainKernel(doubling).run(host.size(), buffer);
  kb::finish();
  if (available(kb::default_device().shares_host_memory(), "a device in the host's memory"))
    CHECK(host[1023] == 42);
  const auto mapped = buffer.map<kb::map_mode::read>();
  CHECK(mapped.data() == host.data());
  CHECK(mapped[0] == 42);
}

TEST_CASE("mappings write back, and align their elements") {
  struct alignas(512) Wide {
    int value;
  };
  const kb::buffer<Wide> buffer(3);
  {
    auto pending = buffer.map_async<kb::map_mode::discard>();
    const auto mapped = pending.get();
    REQUIRE(reinterpret_cast<std::uintptr_t>(mapped.data()) % alignof(Wide) == 0);
    for (int i = 0; i < 3; ++i)
      mapped[i] = {i + 1};
  }
  CHECK(buffer.read()[2].value == 3);
  (void)buffer.map_async();
  CHECK(kb::detail::info<cl_uint>(clGetMemObjectInfo, buffer.handle(), CL_MEM_MAP_COUNT) == 0);
}

TEST_CASE("rectangles move between grids") {
  const kb::buffer<int> grid(counting(24));
  const auto middle = kb::region(2, 2).at(1, 1).in(4, 6);
  CHECK(grid.rect(middle).read() == Ints{5, 6, 9, 10});
  CHECK(grid.rect(kb::region(1, 2, 2).at(3, 1, 0).in(4, 3, 2)).read() == Ints{7, 11, 19, 23});

  Ints host(9, -1);
  grid.rect(middle).read(host, kb::region(2, 2).at(1, 0).in(3, 3));
  CHECK(host == Ints{-1, 5, 6, -1, 9, 10, -1, -1, -1});

  const auto small = kb::buffer<int>::filled(6, 0);
  grid.rect(middle).copy_to(small.rect(kb::region(2, 2).at(1, 0).in(3, 2)));
  small.rect(kb::region(1, 2).in(3, 2)).write(Ints{70, 80});
  CHECK(small.read() == Ints{70, 5, 6, 80, 9, 10});

  CHECK_ERROR(grid.rect(kb::region(2, 2).at(3, 0).in(4, 6)).read(),
              "2 x 2 at (3, 0) does not fit in its grid of 4 x 6");
  CHECK_ERROR(grid.rect(kb::region(2, 2).in(5, 5)).read(),
              "a grid of 5 x 5 elements of 4 bytes: 100 bytes at offset 0 do not fit");
  CHECK_ERROR(grid.rect(middle).read(host), "has 36 bytes, but 2 x 2 elements of 4 bytes take 16");
  CHECK_ERROR(grid.rect(kb::region(2, 2).at(1)).read(), "2 dimensions, but its origin has 1");
  CHECK_ERROR(grid.rect(middle).copy_to(small.rect(kb::region(3, 2))), "are 2 x 2 and 3 x 2");
  CHECK_ERROR(grid.rect(middle).copy_to(grid.rect(kb::region(2, 2).in(4, 6))), "overlap");
}

TEST_CASE("a buffer's errors name the sizes, and change nothing") {
  const kb::buffer<int> buffer(counting(10));
  CHECK_ERROR(buffer.write(Ints(11)), "has 11 elements, but the transfer has 10");
  CHECK_ERROR(buffer.slice(8, 3), "3 elements at offset 8 out of 10");
  CHECK_ERROR(buffer.slice(2, SIZE_MAX), "at offset 2 out of 10");
  CHECK_ERROR(buffer.slice(-1, 1), "cannot be negative, but is -1");
  CHECK_ERROR(buffer.copy_to(kb::buffer<int>(9)), "has 9 elements, but the transfer has 10");
  CHECK_ERROR(buffer.slice(0, 4).copy_to(buffer.slice(3, 4)), "16 bytes at offsets 0 and 12");
  CHECK_ERROR(buffer.as<cl_int4>(), "40 bytes is no whole number of elements of 16");
  CHECK_ERROR(kb::buffer<int>(SIZE_MAX / 2), "does not fit in size_t");
  CHECK_ERROR(kb::buffer<char>(SIZE_MAX / 2), "allows at most");
  CHECK_ERROR(kb::buffer<int>(static_cast<const int *>(nullptr), 2), "from a null pointer");
  CHECK(buffer.as<cl_int2>().read()[4].s[1] == 9);
  CHECK(buffer.read() == counting(10));
}

TEST_CASE("pinned memory is a range that outlives its context's release") {
  kb::pinned<int> host;
  {
    const OwnContext own;
    host = kb::pinned<int>(100, own.queue);
    CHECK(reinterpret_cast<std::uintptr_t>(host.data()) % 4096 == 0);
    kb::buffer<int>(counting(100), own.queue).read(host);
  }
  CHECK(kb::buffer(host).read() == counting(100));
  CHECK(kb::pinned<int>(0).empty());
}
