#include "broken.kb.hpp"
#include "faults.hpp"
#include "fixture.hpp"
#include "joined.kb.hpp"

#include <thread>

using namespace kernelbind::test;

TEST_CASE("a failure cancels what depends on it, and no more") {
  Numbers source(1), spoiled(1), derived(1), apart(1), renewed(1);
  Faults faults;
  kb::graph graph(one_device());
  const auto Source = graph.track(source), Spoiled = graph.track(spoiled),
             Derived = graph.track(derived), Renewed = graph.track(renewed);
  std::string cause;
  const auto doomed = kb::task(jobs::copy).named("doomed");
  SECTION("a host function throws") {
    cause = "out of paper";
    graph.submit(kb::task([](const cl_uint *, cl_uint *) {
                   throw std::range_error("out of paper");
                 }).named("doomed"),
                 Source, Spoiled);
  }
  SECTION("a launch is refused") {
    cause = "local size";
    graph.submit(doomed, kb::launch(1).local(1, 1), Source, Spoiled);
  }
  SECTION("a kernel fails on the device, with others queued behind it") {
    cause = "failed on the device (CL_OUT_OF_RESOURCES)";
    faults.kernels_until_failure = 1;
    faults.hides_ends = true;
    graph.submit(doomed, items(1), Source, Spoiled);
    while (faults.kernels == 0)
      std::this_thread::yield();
  }
  if (available(platform() != "xrt", "a driver that does a buffer's first write"))
    SECTION("its data cannot be copied") {
      cause = "CL_INVALID_OPERATION";
      faults.writes_until_failure = 1;
      graph.submit(doomed, items(1), Source, Spoiled);
      while (faults.writes_until_failure > 0)
        std::this_thread::yield();
    }
  bool has_run = false;
  graph.submit(jobs::copy, items(1), Spoiled, Derived);
  graph.submit(jobs::copy, items(1), Spoiled, Renewed);
  graph.submit([&](const cl_uint *) { has_run = true; }, Derived);
  graph.submit(jobs::increment, items(1), graph.track(apart));
  graph.submit(jobs::increment, items(1), Source);
  graph.submit(jobs::stamp, items(1), 1, kb::discard(Renewed), 1, 50);
  graph.submit(jobs::increment, items(1), Renewed);
  while (faults.hides_ends && faults.kernels < 7)
    std::this_thread::yield();
  faults.hides_ends = false;

  graph.wait(Renewed);
  CHECK(renewed[0] == 51);
  CHECK(failure_of([&] { graph.wait(Derived); }).task_name() == std::string("doomed"));
  const kb::task_error error = failure_of([&] { graph.wait(); });
  CHECK_THAT(error.what(), contains("task 'doomed' (number 1) failed on") && contains(cause) &&
                               contains(", 3 cancelled") && !contains("more failed"));
  CHECK_THROWS_WITH(std::rethrow_exception(error.cause()), contains(cause));
  CHECK_FALSE(has_run);
  CHECK(apart[0] == 1);
  CHECK(source[0] == 1);
  CHECK_THAT(graph.dot(), contains("failed\", color=red") && contains("cancelled"));

  spoiled[0] = 8;
  graph.submit(jobs::increment, items(1), Spoiled);
  graph.wait();
  CHECK(spoiled[0] == 9);
}

TEST_CASE("of several failures, the first that was submitted is reported") {
  Gate gate;
  kb::graph graph(one_device());
  graph.submit(kb::task([&] { gate.pass(), throw 42; }).named("early"));
  graph.submit([&] { gate.open(), throw std::runtime_error("late"); });
  const kb::task_error error = failure_of([&] { graph.wait(); });
  CHECK_THAT(error.what(), contains("'early'") && contains("1 more failed"));
  CHECK_THROWS_AS(std::rethrow_exception(error.cause()), int);
}

TEST_CASE("a result that cannot be brought back is a failure") {
  Numbers a(1);
  Faults faults;
  kb::graph graph(one_device());
  faults.reads_until_failure = 1;
  const auto A = graph.track(a);
  bool has_run = false;
  graph.submit(jobs::increment, items(1), A);
  graph.submit([&](const cl_uint *) { has_run = true; }, A);
  CHECK_THROWS_WITH(graph.wait(), contains("copy to the host") && contains("1 cancelled"));
  CHECK_FALSE(has_run);
}

TEST_CASE("a task that no memory can be had for fails") {
  Numbers a(1), b(1);
  Faults faults;
  faults.most_buffers = 1;
  kb::graph graph(one_device());
  graph.submit(jobs::copy, items(1), graph.track(a), graph.track(b));
  CHECK(failure_of([&] { graph.wait(); }).status() == CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

TEST_CASE("a task that fails for want of memory leaves the others their room") {
  Numbers a(4), b(4), last_straw(1);
  Faults faults;
  kb::graph graph(one_device());
  const auto A = graph.track(a), B = graph.track(b);
  graph.submit(jobs::increment, items(1), A);
  graph.wait();
  faults.most_buffers = 0;
  graph.submit(jobs::increment, items(1), graph.track(last_straw));
  CHECK_THROWS_AS(graph.wait(), kb::task_error);

  faults.most_buffers = 100;
  const auto uploads = on_device(graph).uploads;
  for (int i = 0; i < 10; ++i)
    graph.submit(jobs::increment, items(1), i % 2 ? A : B), graph.wait(kb::to_read);
  CHECK(on_device(graph).uploads == uploads + 2);
}

TEST_CASE("a kernel that does not build runs as its alternative, or else fails") {
  Numbers a(1);
  kb::set_options(broken::module(), "-DBREAK");
  kb::graph graph(one_device());
  const auto A = graph.track(a);
  // Large enough for the device to be tried first.
  graph.submit(kb::task(broken::mark).alternative([](cl_uint *to) { *to = 2; }), items(1 << 24), A);
  graph.wait();
  CHECK(a[0] == 2);
  graph.submit(broken::mark, items(1), A);
  CHECK_THROWS_WITH(graph.wait(), contains("'mark'") && contains("meant to fail"));
  kb::set_options(broken::module(), "");
}

TEST_CASE("a task never runs under other options than it was submitted with") {
  Numbers a(1);
  Gate gate;
  kb::graph graph(one_device());
  const auto A = graph.track(a);
  graph.submit([&](cl_uint *) { gate.pass(); }, A);
  graph.submit(broken::mark, items(1), A);
  kb::set_options(broken::module(), "-DOTHER");
  gate.open();
  CHECK_THROWS_WITH(graph.wait(), contains("options changed"));
  kb::set_options(broken::module(), "");
}

TEST_CASE("a host task that would wait for itself fails") {
  kb::graph graph(one_device());
  graph.submit([&] { graph.wait(); });
  CHECK_THROWS_WITH(graph.wait(), contains("its own graph"));
}

TEST_CASE("a kernel that would wait for its channel partner is refused") {
  const kb::buffer<cl_uint> value(1);
  kb::graph graph(one_device());
  CHECK_THROWS_WITH(graph.submit(joined::consume, items(1), value), contains("channels"));
  kb::tuner tuner("consume");
  tuner.add(joined::consume, items(1), value);
  CHECK_THROWS_WITH(tuner.run(), contains("channels"));
}

TEST_CASE("a graph that is destroyed early finishes its tasks") {
  Numbers a(1);
  kb::tracked<cl_uint> outliving;
  {
    kb::graph first(one_device());
    outliving = first.track(a);
    for (int i = 0; i < 50; ++i) {
      first.submit(jobs::increment, items(1), outliving);
      first.submit([outliving](cl_uint *value) { ++*value; }, outliving);
    }
    const kb::graph second = std::move(first);
    // NOLINTNEXTLINE(bugprone-use-after-move)
    CHECK_THROWS_WITH(first.wait(), contains("moved from"));
  }
  CHECK(a[0] == 100);
  CHECK(outliving.block(0, 1).size() == 1);
}

TEST_CASE("a graph that an exception destroys cancels its tasks") {
  Numbers a(1), b(1);
  int runs = 0;
  try {
    kb::graph graph(one_device());
    const auto A = graph.track(a), B = graph.track(b);
    for (int i = 0; i < 2000; ++i) {
      graph.submit(jobs::increment, items(1), B);
      graph.submit(
          [&](cl_uint *) { ++runs, std::this_thread::sleep_for(std::chrono::milliseconds(50)); },
          A);
    }
    throw std::runtime_error("leaving");
  } catch (const std::runtime_error &) {
    CHECK(runs < 2000);
  }
}
