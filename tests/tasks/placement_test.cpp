#include "faults.hpp"
#include "fixture.hpp"
#include "other.kb.hpp"

#include <thread>

using namespace kernelbind::test;

namespace {

kb::graph_options two_devices() {
  kb::graph_options options;
  options.devices = {{kb::devices().at(0)}, {kb::devices().at(1)}};
  return options;
}

} // namespace

TEST_CASE("dependent kernels are queued without waiting for each other") {
  Numbers a(1);
  Faults faults;
  faults.hides_ends = true;
  kb::graph graph(one_device());
  const auto A = graph.track(a);
  for (int i = 0; i < 20; ++i)
    graph.submit(jobs::increment, items(1), A);
  CHECK(comes_true([&] { return faults.kernels == 20; }));
  faults.hides_ends = false;
  graph.wait();
  CHECK(a[0] == 20);
  CHECK(on_device(graph).chained_tasks == 19);
  CHECK(on_device(graph).uploads + on_device(graph).downloads == 2);
}

TEST_CASE("copies go on while a kernel runs") {
  Numbers a(1), b(1), c(1);
  Faults faults;
  kb::graph graph(one_device());
  const auto B = graph.track(b);
  graph.submit(jobs::increment, items(1), B);
  REQUIRE(comes_true([&] { return on_device(graph).tasks == 1; }));
  faults.hides_ends = true;
  graph.submit(jobs::increment, items(1), graph.track(a));
  graph.submit(jobs::increment, items(1), graph.track(c));
  graph.wait(B);
  CHECK(comes_true([&] { return on_device(graph).uploads == 3; }));
  CHECK(on_device(graph).tasks == 1);
  faults.hides_ends = false;
}

TEST_CASE("a device keeps several instances of a kernel busy") {
  Numbers a(6), sum(1);
  Faults faults;
  faults.hides_ends = true;
  kb::graph_options options = one_device();
  options.devices->front().instances = 3;
  kb::graph graph(options);
  const auto A = graph.track(a), Sum = graph.track(sum);
  for (size_t i = 0; i < a.size(); ++i)
    graph.submit(jobs::increment, items(1), A.block(i, 1));
  for (size_t i = 0; i < a.size(); ++i)
    graph.submit(jobs::blend, items(1), 1, A.block(i, 1), 1, Sum, 0);
  CHECK(comes_true([&] { return faults.kernels == 12; }));
  faults.hides_ends = false;
  graph.wait();
  CHECK(on_device(graph).peak_instances == 3);
  CHECK(sum[0] == ((((31 + 1) * 31 + 1) * 31 + 1) * 31 + 1) * 31 + 1);
}

TEST_CASE("a pin and an alternative choose what runs where", "[vendors]") {
  const std::vector<kb::device> all = kb::devices();
  Numbers a(2 * (all.size() + 1));
  kb::graph graph;
  const auto A = graph.track(a);
  auto mark = kb::task(jobs::mark)
                  .alternative(other::mark, "no such device")
                  .alternative(other::mark, all.back(),
                               [](const kb_range &global) { return items(2 * global.size[0]); })
                  .alternative([](const kb_range &global, kb::span<cl_uint> to) {
                    to[0] = static_cast<cl_uint>(50 + global.size[0]);
                  });
  Numbers expected;
  for (size_t i = 0; i < all.size(); ++i) {
    graph.submit(i % 2 ? mark.on(all[i]) : mark.on(std::to_string(i)), items(1), A.block(2 * i, 2));
    expected.insert(expected.end(),
                    {i + 1 < all.size() ? 1U : 102U, i + 1 < all.size() ? 0U : 102U});
  }
  graph.submit(mark.on(kb::host_cores), items(1), A.block(2 * all.size(), 2));
  expected.insert(expected.end(), {51, 0});
  graph.wait();
  CHECK(a == expected);
  for (const kb::graph_statistics &place : graph.statistics())
    CHECK(place.tasks == 1);
}

TEST_CASE("work goes to the place that is measured to be faster") {
  const bool is_host_slow = GENERATE(true, false);
  Numbers a(1);
  kb::graph graph(one_device());
  const auto A = graph.track(a);
  const auto churn = kb::task(jobs::churn).alternative([&](cl_uint *, cl_uint) {
    std::this_thread::sleep_for(std::chrono::milliseconds(is_host_slow ? 200 : 0));
  });
  const cl_uint rounds = is_host_slow ? 1 : platform() == "oclgrind" ? 5'000 : 10'000'000;
  graph.submit(kb::task(churn).on(kb::default_device()), items(1), A, rounds);
  for (int i = 0; i < 40; ++i)
    graph.submit(churn, items(1), A, rounds);
  graph.wait();
  CHECK(graph.statistics()[is_host_slow ? 1 : 0].tasks >= 35);
}

TEST_CASE("independent tasks are shared out before anything is measured") {
  SKIP_UNLESS(kb::devices().size() >= 2, "two devices");
  Numbers a(64);
  Faults faults;
  faults.hides_ends = true;
  kb::graph graph(two_devices());
  for (cl_uint &element : a)
    graph.submit(jobs::increment, items(1), graph.track(&element, 1));
  CHECK(comes_true([&] { return on_device(graph, 0).uploads && on_device(graph, 1).uploads; }));
  faults.hides_ends = false;
  graph.wait();
  CHECK(a == Numbers(64, 1));
}

TEST_CASE("a task stays with its data") {
  SKIP_UNLESS(kb::devices().size() >= 2, "two devices");
  Numbers a(1 << 22);
  kb::graph graph(two_devices());
  const auto A = graph.track(a);
  graph.submit(kb::task(jobs::increment).on(kb::devices()[1]), items(1), A);
  for (cl_uint i = 1; i <= 3; ++i) {
    REQUIRE(comes_true([&] { return on_device(graph, 0).tasks + on_device(graph, 1).tasks == i; }));
    graph.submit(jobs::increment, items(1), A);
  }
  graph.wait();
  CHECK(on_device(graph, 1).tasks == 4);
}

TEST_CASE("reconfiguring a device counts as a cost") {
  SKIP_UNLESS(kb::devices().size() >= 2, "two devices");
  Numbers a(40), table(1);
  kb::graph_options options = two_devices();
  for (kb::graph_device &device : *options.devices)
    device.reconfiguration_seconds = 1000;
  kb::graph graph(options);
  const auto A = graph.track(a), Table = graph.track(table);
  graph.submit(kb::task(jobs::increment).on(kb::devices()[0]), items(1), Table);
  graph.submit(kb::task(other::mark).on(kb::devices()[1]), items(1), Table);
  graph.wait();
  for (size_t i = 0; i < a.size(); ++i)
    i % 4 < 2 ? graph.submit(jobs::mark, items(1), A.block(i, 1))
              : graph.submit(other::mark, items(1), A.block(i, 1));
  graph.wait();
  CHECK(on_device(graph, 0).tasks == 21);
  CHECK(on_device(graph, 0).reconfigurations + on_device(graph, 1).reconfigurations == 0);

  graph.submit(kb::task(other::mark).on(kb::devices()[0]), items(1), Table);
  graph.wait();
  CHECK(on_device(graph, 0).reconfigurations == 1);
}
