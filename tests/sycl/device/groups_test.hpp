#pragma once

#include "device_results.hpp"

#include <algorithm>
#include <numeric>

namespace kernelbind::test::groups {

using namespace sycl;

inline int value_at(std::size_t index) { return int(index * 37 % 101) - 40; }

/// Its elements differ in all ways: the result shows the order of operands.
struct compose {
  uint4 operator()(uint4 f, uint4 g) const {
    return {f.x() * g.x(), f.y() * g.x() + g.y(), f.z(), g.w()};
  }
};

TEST_CASE("group algorithms are right for groups of any size") {
  // Fewer work-items than a row of slots, some rows, and more than all slots.
  const range<3> local =
      GENERATE(sycl::range(1, 1, 1), sycl::range(2, 3, 7), sycl::range(3, 1, 91));
  const std::size_t size = local.size();
  SKIP_UNLESS(size <= shared_queue().get_device().get_info<info::device::max_work_group_size>(),
              "larger work-groups");
  const auto got = device_results<int8>(2 * size, [&](handler &h, auto out) {
    h.parallel_for(nd_range<3>(local * range(1, 2, 1), local), [=](nd_item<3> item) {
      const group<3> team = item.get_group();
      const std::size_t index = team.get_group_linear_id() * size + team.get_local_linear_id();
      const int x = value_at(index);
      int8 mine;
      mine[0] = reduce_over_group(team, x, plus<>());
      mine[1] = reduce_over_group(team, x, -7, minimum<>());
      mine[2] = exclusive_scan_over_group(team, x, 5, plus<>());
      const uint4 composed = inclusive_scan_over_group(team, uint4(3, x, x, x), compose());
      mine[3] = int(composed.y() + composed.z() - composed.w());
      mine[4] = group_broadcast(team, x, id(local - 1));
      mine[5] =
          any_of_group(team, x == 60) + 2 * all_of_group(team, x, [](int v) { return v < 60; });
      mine[6] = exclusive_scan_over_group(item.get_sub_group(), x, plus<>());
      mine[7] = reduce_over_group(item.get_sub_group(), x, 1, plus<>());
      out[index] = mine;
    });
  });

  std::vector<int> expected, flat;
  for (const std::size_t first : {std::size_t{0}, size}) {
    std::vector<int> x;
    for (std::size_t i = 0; i < size; ++i)
      x.push_back(value_at(first + i));
    const int sum = std::accumulate(x.begin(), x.end(), 0);
    const auto [least, most] = std::minmax_element(x.begin(), x.end());
    int before = 5;
    unsigned composed = 0;
    for (const int own : x) {
      composed = composed * 3 + own;
      expected.insert(expected.end(),
                      {sum, std::min(*least, -7), before, int(composed + x[0] - own), x.back(),
                       *most == 60 ? 1 : 2, 0, own + 1});
      before += own;
    }
  }
  for (const int8 &results : got)
    flat.insert(flat.end(), &results[0], &results[0] + 8);
  CHECK(flat == expected);
}

TEST_CASE("joint algorithms and copies are right for any number of elements") {
  const int count = GENERATE(0, 5, 20, 47);
  const auto got = device_results<int>(3 * count + 3, [&](handler &h, auto out) {
    const local_accessor<int> tile(count + 1, h);
    h.parallel_for(nd_range<1>(20, 20), [=](nd_item<1> item) {
      const group<1> team = item.get_group();
      const global_ptr<int> all = out.get_pointer();
      for (int i = item.get_local_id(); i < count; i += 20)
        all[2 * i] = value_at(i);
      item.barrier(access::fence_space::global_space);
      team.wait_for(team.async_work_group_copy(local_ptr<int>(tile), all, count, 2));

      int *const first = &tile[0], *const last = first + count;
      const int4 whole(joint_reduce(team, first, last, 100, plus<>()),
                       joint_reduce(team, first, last, maximum<>()),
                       joint_none_of(team, first, last, [](int v) { return v == 34; }), 0);
      if (team.leader())
        int3(whole.x(), whole.y(), whole.z()).store(count, all);
      joint_exclusive_scan(team, first, last,
                           joint_inclusive_scan(team, first, last, all, plus<>()).get(), 1,
                           plus<>());
      joint_inclusive_scan(team, first, last, first, maximum<>(), 0);
      item.async_work_group_copy(all + 2 * count, local_ptr<int>(first), count).wait();
    });
  });

  std::vector<int> expected(3 * count);
  int sum = 0, most = std::numeric_limits<int>::min();
  for (int i = 0; i < count; ++i) {
    expected[count + i] = 1 + sum;
    expected[i] = sum += value_at(i);
    expected[2 * count + i] = std::max(0, most = std::max(most, value_at(i)));
  }
  expected.insert(expected.end(), {100 + sum, most, count == 0});
  CHECK(got == expected);
}

template <class T, memory_order Order = memory_order::relaxed>
using atomic_of = atomic_ref<T, Order, memory_scope::device>;

/// Each of the numbers 1 to 64 does this once.
template <class T>
void count_atomically(T *totals, int number) {
  atomic_of<T>{totals[0]} += T(number);
  atomic_of<T, memory_order::acq_rel>(totals[1]).fetch_sub(2);
  atomic_of<T>(totals[2]).fetch_min(T(30 - number));
  atomic_of<T>(totals[3]).fetch_max(T(number - 30));
  const atomic_of<T> stepped(totals[4]);
  for (T seen = stepped; !stepped.compare_exchange_weak(seen, seen + 3);) {
  }
  atomic_of<T>{totals[5]} += atomic_of<T>(totals[6]).exchange(7);
}

template <class T>
void check_atomics() {
  const std::vector<T> expected{2080, -128, -34, 34, 192, 63 * 7, 7};
  CHECK(expected == device_results<T>(7, [](handler &h, auto out) {
          h.parallel_for(64, [=](int i) { count_atomically(&out[0], i + 1); });
        }));
}

TEST_CASE("atomics of 32 bits lose no update, in global or local memory") {
  check_atomics<float>();
  CHECK(device_results<int>(10, [](handler &h, auto out) {
          const local_accessor<int> totals(10, h);
          h.parallel_for(nd_range<1>(64, 64), [=](nd_item<1> item) {
            const int i = item.get_local_id();
            if (i < 10)
              totals[i] = i == 8 ? -1 : 0;
            group_barrier(item.get_group());
            count_atomically(&totals[0], i + 1);
            atomic_of<int>{totals[7]} |= i;
            atomic_of<int>{totals[8]} &= ~i;
            atomic_fetch_xor(
                atomic<int, access::address_space::local_space>(totals.get_pointer() + 9), i + 1);
            group_barrier(item.get_group());
            if (i < 10)
              out[i] = totals[i];
          });
        }) == std::vector{2080, -128, -34, 34, 192, 63 * 7, 7, 63, -64, 64});
}

TEST_CASE("atomics of 64 bits lose no update") {
  SKIP_UNLESS(shared_queue().get_device().has(aspect::atomic64), "64-bit atomics");
  check_atomics<long long>();
  const auto moved = device_results<std::uintptr_t>(1, [](handler &h, auto out) {
    h.parallel_for(64, [=](int) { atomic_of<int *>(reinterpret_cast<int *&>(out[0]))++; });
  });
  CHECK(moved[0] == 64 * sizeof(int));
}

TEST_CASE("atomics work on the host") {
  std::vector<double> totals(7);
  std::vector<int> integers(7);
  for (int number = 1; number <= 64; ++number) {
    count_atomically(totals.data(), number);
    count_atomically(integers.data(), number);
  }
  CHECK(integers == std::vector{2080, -128, -34, 34, 192, 63 * 7, 7});
  CHECK(std::equal(totals.begin(), totals.end(), integers.begin()));
}

} // namespace kernelbind::test::groups
