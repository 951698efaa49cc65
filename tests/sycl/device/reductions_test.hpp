#pragma once

#include "device_results.hpp"

#include <array>

namespace kernelbind::test::reductions {

using namespace sycl;

constexpr property::reduction::initialize_to_identity from_identity;

struct best {
  int score, index;
};

/// It has no identity.
struct better {
  best operator()(best a, best b) const {
    return a.score > b.score || (a.score == b.score && a.index < b.index) ? a : b;
  }
};

inline int score_of(std::size_t index) { return int(index * 37 % 1009) - 2000; }

TEST_CASE("a kernel over a range takes several reductions") {
  const range<3> size =
      GENERATE(sycl::range(4, 0, 2), sycl::range(1, 1, 1), sycl::range(7, 31, 29));
  int sum = 5, most = 12345;
  best winner{-5000, -1}, expected = winner;
  {
    buffer<int> sums(&sum, 1), maxima(&most, 1);
    buffer<best> winners(&winner, 1);
    shared_queue().submit([&](handler &h) {
      h.parallel_for(
          size, reduction(sums, h, plus<>()), reduction(maxima, h, maximum<>(), from_identity),
          reduction(winners, h, better()), [](item<3> i, auto &total, auto &top, auto &first) {
            const int score = score_of(i.get_linear_id());
            total += score * int(i[1] + 1);
            top.combine(score);
            if (i[2] % 2 == 0)
              first.combine({score, int(i.get_linear_id())});
          });
    });
  }
  int expected_sum = 5, expected_most = std::numeric_limits<int>::min();
  for (std::size_t i = 0; i < size.size(); ++i) {
    expected_sum += score_of(i) * int(i / size[2] % size[1] + 1);
    expected_most = std::max(expected_most, score_of(i));
    if (i % size[2] % 2 == 0)
      expected = better()(expected, {score_of(i), int(i)});
  }
  CHECK(std::array{sum, most, winner.score, winner.index} ==
        std::array{expected_sum, expected_most, expected.score, expected.index});
}

TEST_CASE("a kernel over an nd_range reduces into a span, and with a given identity") {
  // With that many groups, some devices take two rounds to combine their results.
  const std::size_t rows = GENERATE(as<std::size_t>(), 2, platform() == "oclgrind" ? 4 : 70000);
  sycl::queue &on = shared_queue();
  int *const results = malloc_device<int>(4, on);
  on.fill(results, 1000, 4).wait();
  on.parallel_for(nd_range<2>({rows, 6}, {2, 3}), reduction(span<int, 3>(results, 3), plus<>()),
                  reduction(
                      results + 3, 1, [](int a, int b) { return a * b % 1009; }, from_identity),
                  [](nd_item<2> item, auto &counts, auto &product) {
                    ++counts[item.get_global_id(1) * item.get_global_id(1) % 3];
                    product.combine(item.get_global_id(0) == 1 ? 4 : product.identity());
                  })
      .wait_and_throw();
  std::array<int, 4> got{};
  on.copy(results, got.data(), 4).wait();
  sycl::free(results, on);
  CHECK(got == std::array{1000 + 2 * int(rows), 1000 + 4 * int(rows), 1000, 4096 % 1009});
}

TEST_CASE("a bad reduction is refused") {
  best variable{};
  check_refused(errc::invalid, "needs an identity",
                [&] { reduction(&variable, better(), from_identity); });
  check_refused(errc::invalid, "null pointer",
                [] { reduction(static_cast<int *>(nullptr), plus<>()); });
  check_refused(errc::invalid, "exactly one element", [] {
    buffer<int> two(2);
    shared_queue().submit([&](handler &h) { reduction(two, h, plus<>()); });
  });
}

} // namespace kernelbind::test::reductions
