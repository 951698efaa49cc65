#pragma once

#include "device_results.hpp"

#include <numeric>
#include <random>

namespace kernelbind::test::ranges {

using namespace sycl;

static_assert(id(4) + 1 == 5 && 0.5F * id(5) == 2.5F && -id(4) + 4 == 0);
static_assert(id(1, 2) + range(3, 4) == id(4, 6) && (range(3, 4, 5) * 2).size() == 480);
static_assert(id(1, 2, 3) != id(1, 0, 3) && (id(1, 5) < 3) == id(1, 0));

inline std::vector<int> counting(std::size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

TEST_CASE("any range is covered once, by work-groups that suit a GPU") {
  const detail::device_limits gpu{1024, 132, 49152, false};
  std::mt19937 random(1);
  int cuts = 0;
  for (int round = 0; round < 3000; ++round) {
    const auto any_size = [&] { return 1 + random() % (std::size_t{2} << random() % 14); };
    const range<3> size(any_size(), any_size(), any_size());
    detail::launch_shape first = detail::shape_of(size), rest{};
    const bool is_cut = detail::choose_groups(first, rest, gpu);
    cuts += is_cut;
    const auto product = [](const std::size_t *n) { return n[0] * n[1] * n[2]; };
    bool is_right = product(first.global) + product(rest.global) == size.size();
    if (first.local[0] == 0) {
      is_right &= !is_cut && (size[2] % 256 == 0 || size.size() <= 16 * gpu.compute_units);
    } else {
      is_right &= product(first.local) >= 64 && product(first.local) <= 256 && first.local[2] <= 64;
      for (int d = 0; d < 3; ++d) {
        is_right &= first.global[d] % first.local[d] == 0;
        is_right &= !is_cut || (rest.global[d] % rest.local[d] == 0 &&
                                rest.offset[d] + rest.global[d] == size[2 - d]);
      }
    }
    if (!is_right)
      FAIL(detail::text_of(size));
  }
  CHECK(cuts > 100);
}

TEST_CASE("a kernel runs once for each index of a range") {
  for (const int count : {0, 7, 16411}) { // The last is a prime that is launched in two parts.
    std::vector<int> expected = counting(count);
    expected.push_back(0);
    CHECK(expected == device_results<int>(count + 1, [&](handler &h, auto out) {
            h.parallel_for(count, [=](int i) { out[i] += i + 1; });
          }));
  }
  const range<3> size(2, 1031, 3);
  const id<3> offset(5, 6, 7);
  CHECK(counting(size.size()) == device_results<int>(size.size(), [&](handler &h, auto out) {
          h.parallel_for(size, offset, [=](auto item) {
            const id<3> i = item.get_id() - offset;
            if (item.get_range() == size && item.get_offset() == offset)
              out[item.get_linear_id()] += int((i[0] * 1031 + i[1]) * 3 + i[2] + 1);
          });
        }));
}

TEST_CASE("a launch that would write past a buffer is refused") {
  CHECK_THROWS_WITH(
      device_results<int>(
          100, [](handler &h, auto out) { h.parallel_for(101, [=](id<1> i) { out[i] = 1; }); }),
      Catch::Matchers::Predicate<std::string>([](const std::string &text) {
        return text.find("would write element 100 of 'out'") != std::string::npos;
      }));
}

inline std::vector<int> number_groups(nd_range<2> size) {
  return device_results<int>(24, [&](handler &h, auto out) {
    h.parallel_for(size, xilinx::reqd_work_group_size<3, 2, 1>::of([=](nd_item<2> item) {
                     const group<2> team = item.get_group();
                     if (team.get_group_id() * team.get_local_range() + item.get_local_id() ==
                         item.get_global_id())
                       out[item.get_global_linear_id()] =
                           int(10 * item.get_group_linear_id() + item.get_local_linear_id());
                   }));
  });
}

TEST_CASE("the last dimension of an nd_range varies fastest") {
  CHECK(number_groups({{4, 6}, {2, 3}}) == std::vector{0,  1,  2,  10, 11, 12, 3,  4,
                                                       5,  13, 14, 15, 20, 21, 22, 30,
                                                       31, 32, 23, 24, 25, 33, 34, 35});
  CHECK(number_groups({{0, 6}, {2, 3}}) == std::vector<int>(24));
}

TEST_CASE("a bad nd_range is refused with its sizes") {
  const auto check = [](nd_range<2> size, const char *message) {
    check_refused(errc::nd_range, message, [&] { number_groups(size); });
  };
  check({{4, 7}, {2, 3}}, "2x3 does not divide the global range of 4x7");
  check({{4, 6}, {0, 3}}, "0x3 has no work-items");
  check({{4, 6}, {4, 6}}, "4x6 is not the 2x3 that the kernel requires");
  check({{1 << 20, 1 << 20}, {1 << 20, 1 << 20}}, "is beyond the limit of");
}

TEST_CASE("hierarchical work-items share their group's variables and keep their own") {
  const auto run = [](range<2> group_size) {
    return device_results<int>(12, [&](handler &h, auto out) {
      h.parallel_for_work_group(range(1, 2), group_size, [=](group<2> team) {
        int shared[6], turns = 0;
        private_memory<int2, 2> own(team);
        team.parallel_for_work_item([&](h_item<2> item) {
          shared[item.get_local().get_linear_id()] = int(item.get_global().get_linear_id());
        });
        team.parallel_for_work_item(range(2, 4), [&](h_item<2> item) {
          own(item) += int2(1, item.get_logical_local_id(1));
          ++turns;
        });
        team.parallel_for_work_item([&](h_item<2> item) {
          out[item.get_global().get_linear_id()] =
              shared[5 - item.get_local().get_linear_id()] + 100 * own(item).x() * turns;
        });
      });
    });
  };
  CHECK(run({2, 3}) == std::vector{1608, 807, 806, 1611, 810, 809, 1602, 801, 800, 1605, 804, 803});
  check_refused(errc::nd_range, "limit of 1024", [&] { run({2, 513}); });
}

} // namespace kernelbind::test::ranges
