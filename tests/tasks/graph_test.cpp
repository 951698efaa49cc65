#include "faults.hpp"
#include "fixture.hpp"
#include "support/scratch_folder.hpp"

#include <numeric>
#include <span>
#include <thread>

using namespace kernelbind::test;

TEST_CASE("a graph runs a kernel on tracked memory", "[vendors]") {
  std::vector<float> x(64, 3), y(64, 1);
  kb::graph graph;
  auto X = graph.track(x), Y = graph.track(y);
  graph.submit(jobs::saxpy, items(64), 2.0f, X, Y);
  graph.wait();
  CHECK(y == std::vector<float>(64, 7));
  CHECK(graph.devices() == kb::devices());

  x.assign(64, 10);
  y[0] = 0;
  graph.submit(jobs::saxpy, items(64), 2.0f, X, Y);
  graph.wait();
  CHECK(y[0] == 20);
  CHECK(y[63] == 27);
}

TEST_CASE("a task takes every kind of value, and copies it") {
  Numbers result(1);
  kb::graph graph(one_device());
  jobs::Item item{};
  item.tag = 3;
  item.weight = 20;
  const auto gather = kb::task(jobs::gather)
                          .alternative([](const jobs::Item &given, cl_uint4 lanes, size_t count,
                                          const cl_uint *absent, cl_uint *to) {
                            *to = lanes.s[3] + given.tag + cl_uint(given.weight) +
                                  (absent || count != 4 ? 1000 : 0);
                          });
  auto pinned = gather;
  GENERATE(true, false) ? pinned.on(kb::host_cores) : pinned.on(kb::default_device());
  graph.submit(pinned, items(1), item, cl_uint4{{0, 0, 0, 100}}, 4, nullptr, graph.track(result));
  item.tag = 0;
  graph.wait();
  CHECK(result[0] == 123);
}

TEST_CASE("data is copied only when it is needed") {
  Numbers a(8, 5), b(8, 9);
  kb::graph graph(one_device());
  auto A = graph.track(a), B = graph.track(b);
  const auto copies = [&] {
    return Numbers{cl_uint(on_device(graph).uploads), cl_uint(on_device(graph).downloads)};
  };

  SECTION("what is only read goes up once, and never down") {
    for (int i = 0; i < 5; ++i)
      graph.submit(jobs::copy, items(8), A, B);
    graph.wait();
    CHECK(b == a);
    CHECK(copies() == Numbers{2, 1});
  }
  SECTION("what a kernel does not write is kept") {
    graph.submit(jobs::stamp, items(8), 8, B, 4, 0);
    graph.wait();
    CHECK(b == Numbers{0, 9, 9, 9, 4, 9, 9, 9});
  }
  SECTION("what is discarded does not go up, or down") {
    graph.submit(jobs::stamp, items(8), 8, kb::discard(B), 1, 0);
    graph.submit([](kb::span<cl_uint> all) { std::ranges::fill(all, 2); }, kb::discard(B));
    graph.wait();
    CHECK(b == Numbers(8, 2));
    CHECK(copies() == Numbers{0, 0});
  }
  SECTION("discarding does not take the contents from another parameter") {
    graph.submit(jobs::copy, items(8), A, kb::discard(A));
    graph.wait();
    CHECK(a == Numbers(8, 5));
  }
  SECTION("devices keep their copies over a wait to read") {
    for (cl_uint round = 1; round <= 3; ++round) {
      graph.submit(jobs::increment, items(8), A);
      round == 2 ? graph.wait(A, kb::to_read) : graph.wait(kb::to_read);
      CHECK(a == Numbers(8, 5 + round));
    }
    CHECK(copies() == Numbers{1, 3});
  }
  SECTION("constant data goes up once") {
    const Numbers table(8, 1);
    const auto Table = graph.track_constant(table);
    for (int round = 0; round < 3; ++round) {
      graph.submit(jobs::blend, items(8), 8, Table.block(0, 4), 4, B, 0);
      graph.wait();
    }
    CHECK(copies() == Numbers{1 + 3, 3});
  }
  SECTION("memory that is tracked anew may hold other data, though an old handle is left") {
    Numbers table(8);
    kb::tracked<const cl_uint> Table;
    for (cl_uint round = 1; round <= 2; ++round) {
      std::ranges::fill(table, round);
      Table = graph.track_constant(table);
      graph.submit(jobs::blend, items(4), 4, Table, 8, B.block(0, 4), 0);
      graph.submit(jobs::blend, items(4), 4, Table.block(0, 4), 4, B.block(4, 4), 0);
      graph.wait();
    }
    CHECK(b == Numbers(8, (9 * 31 + 1) * 31 + 2));
  }
  SECTION("a host task that reads leaves the device its copy") {
    cl_uint seen = 0;
    graph.submit(jobs::increment, items(8), A);
    graph.submit([&](std::span<const cl_uint> all) { seen = all[7]; }, A);
    graph.submit(jobs::increment, items(8), A);
    graph.wait();
    CHECK(seen == 6);
    CHECK(copies() == Numbers{1, 2});
  }
}

TEST_CASE("the host waits for one piece of data while other tasks are held up") {
  Numbers a(1), b(1);
  Gate gate;
  kb::graph graph(one_device());
  auto A = graph.track(a), B = graph.track(b);
  graph.submit([&](cl_uint *) { gate.pass(); }, B);
  graph.submit(jobs::increment, items(1), B);
  graph.submit(jobs::increment, items(1), A);
  graph.wait(A);
  CHECK(a[0] == 1);
  a[0] = 40;
  graph.submit(jobs::increment, items(1), A);
  gate.open();
  graph.wait();
  CHECK(a[0] == 41);
  CHECK(b[0] == 1);
}

TEST_CASE("host tasks that only read run side by side, and before a later write") {
  Numbers a(1, 4);
  Gate first, second;
  cl_uint seen = 0;
  kb::graph graph(one_device());
  auto A = graph.track(a);
  graph.submit([&](const cl_uint *) { first.open(), second.pass(); }, A);
  graph.submit([&](const cl_uint *value) { first.pass(), second.open(), seen = *value; }, A);
  graph.submit([](cl_uint *value, cl_uint amount) { *value += amount; }, A, 3);
  graph.wait();
  CHECK(seen == 4);
  CHECK(a[0] == 7);
}

TEST_CASE("a host task that is usually brief does not hold up others when it is not") {
  Gate gate;
  kb::graph graph(one_device());
  const auto step = [&](int action) {
    action == 1 ? gate.pass() : action == 2 ? gate.open() : void();
  };
  for (int i = 0; i < 5000; ++i)
    graph.submit(step, i == 4000 ? 1 : i == 4999 ? 2 : 0);
  CHECK_NOTHROW(graph.wait());
}

TEST_CASE("blocks are tracked apart, and overlap is respected") {
  Numbers a(12);
  kb::graph graph(one_device());
  const auto A = graph.track(a).rows_of(4);
  graph.submit(jobs::increment, items(4), A.block(2, 1, 2, 2));
  graph.submit(jobs::increment, items(5), A.block(3, 5));
  graph.submit(jobs::increment, items(2), graph.track(a.data() + 10, 2));
  graph.submit([](kb::grid<cl_uint> column) { column(0, 2) += 10; }, A.block(3, 0, 1, 3));
  graph.submit(jobs::increment, items(12), A);
  graph.wait();
  CHECK(a == Numbers{1, 1, 1, 2, 2, 2, 3, 3, 1, 1, 3, 13});
}

TEST_CASE("a wrong task is refused at submit, with its cause") {
  Numbers a(16);
  kb::graph graph(one_device()), stranger(one_device());
  const auto A = graph.track(a);
  CHECK_THROWS_WITH(graph.submit(jobs::copy, items(4), A.block(0, 4), A.block(3, 4)),
                    contains("'copy': argument 'from' and argument 'to' overlap"));
  CHECK_THROWS_WITH(graph.submit(jobs::copy, items(4), kb::discard(A), A),
                    contains("'from' is discarded, but the kernel never writes it"));
  CHECK_THROWS_WITH(graph.submit([](cl_uint *) {}, A.rows_of(4).block(0, 0, 2, 2)),
                    contains("kb::grid"));
  CHECK_THROWS_WITH(stranger.submit(jobs::increment, items(1), A), contains("another graph"));
  CHECK_THROWS_WITH(stranger.wait(A), contains("another graph"));
  CHECK_THROWS_WITH(graph.submit(jobs::increment, items(1), kb::tracked<cl_uint>()),
                    contains("argument 'value': the data is empty"));
  CHECK_THROWS_WITH(graph.submit(jobs::increment, items(1).blocking(), A), contains("only sizes"));
  CHECK_THROWS_WITH(graph.submit(kb::task(jobs::increment).on("abacus"), items(1), A),
                    contains("pinned to 'abacus'"));
  CHECK_THROWS_WITH(graph.submit(kb::task(jobs::increment).on(kb::host_cores), items(1), A),
                    contains("no host function"));
  const auto shared = kb::task(jobs::increment).alternative([](cl_uint *) {});
  CHECK_THROWS_WITH(graph.submit(shared, items(1).offset(kb_range1(1)), A),
                    contains("has an offset"));
  CHECK_THROWS_WITH(A.block(10, 7), contains("7 elements at offset 10 out of 16"));
  CHECK_THROWS_WITH(A.rows_of(5), contains("no whole number of rows"));
  CHECK_THROWS_WITH(A.rows_of(4).block(0, 3, 1, 2), contains("2 rows at offset 3 out of 4"));
  CHECK_THROWS_WITH(graph.track(static_cast<int *>(nullptr), 1), contains("null pointer"));
  graph.submit(jobs::increment, items(16), A);
  graph.wait();
  CHECK(a == Numbers(16, 1));
}

TEST_CASE("empty data and an empty launch do nothing") {
  Numbers none, a(1, 3);
  kb::graph graph(one_device());
  graph.submit(jobs::increment, items(0), graph.track(none));
  graph.submit(jobs::increment, items(0), graph.track(a));
  graph.wait();
  CHECK(a[0] == 3);
}

TEST_CASE("the user's own buffers are ordered too, and tie a task to their context") {
  const kb::buffer<cl_uint> own(Numbers(4, 1));
  Numbers a(4);
  kb::graph graph;
  for (int i = 0; i < 10; ++i)
    graph.submit(jobs::increment, items(4), i % 2 ? own : own.sub_buffer(0, 4));
  graph.submit(jobs::copy, items(4), own, graph.track(a));
  graph.wait();
  CHECK(a == Numbers(4, 11));

  const kb::context apart(kb::default_device());
  const kb::buffer<cl_uint> foreign(Numbers(4), kb::queue(apart));
  CHECK_THROWS_WITH(graph.submit(jobs::increment, items(4), foreign), contains("context"));
  kb::graph_options options = one_device();
  options.devices->front().context = apart;
  kb::graph in_context(options);
  in_context.submit(jobs::increment, items(4), foreign);
  in_context.wait();
  CHECK(foreign.read() == Numbers(4, 1));
}

TEST_CASE("data is evicted and written back to keep within a device's memory") {
  constexpr size_t blocks = 12, length = 16;
  Numbers a(blocks * length);
  Faults faults;
  kb::graph_options options = one_device();
  const bool has_budget = GENERATE(true, false);
  if (has_budget)
    options.memory_budget = 3 * length * sizeof(cl_uint);
  faults.most_buffers = 3;
  kb::graph graph(options);
  const auto A = graph.track(a);
  for (size_t i = 0; i < 3 * blocks; ++i)
    graph.submit(jobs::increment, items(length), A.block(i % blocks * length, length));
  graph.wait();
  CHECK(a == Numbers(a.size(), 3));
  CHECK(on_device(graph).evictions >= blocks - 3);
  if (has_budget) {
    CHECK(on_device(graph).peak_bytes == options.memory_budget);
    CHECK_THROWS_WITH(graph.submit(jobs::increment, items(1), A),
                      contains("768 bytes") && contains("room for 192"));
  }
}

TEST_CASE("data that is no longer tracked leaves the device") {
  Numbers a(64);
  Faults faults;
  {
    kb::graph graph(one_device());
    for (cl_uint &element : a) {
      graph.submit(jobs::increment, items(1), graph.track(&element, 1));
      graph.wait(kb::to_read);
    }
    CHECK(on_device(graph).peak_bytes == sizeof(cl_uint));
  }
  CHECK(a == Numbers(64, 1));
  // For a board, the runtime's own thread lets go of a transfer's buffer.
  CHECK(comes_true([&] { return faults.buffers == 0; }));
}

TEST_CASE("submit waits while too many tasks are unfinished, on any number of threads") {
  kb::graph_options options = one_device();
  options.max_pending = 16;
  std::atomic<int> submitted = 0, most_ahead = 0;
  int done = 0;
  kb::graph graph(options);
  const auto Done = graph.track(&done, 1);
  const auto submit_many = [&] {
    for (int i = 0; i < 2000; ++i, ++submitted)
      graph.submit(
          [&](int *count) { most_ahead = std::max<int>(most_ahead, submitted - ++*count); }, Done);
  };
  std::thread other(submit_many);
  submit_many();
  other.join();
  graph.wait();
  CHECK(done == 4000);
  CHECK(most_ahead <= 16);
}

TEST_CASE("tasks on blocks and on the whole do not each follow all the others") {
  // A submit waits at 64 dependencies for each task that may be pending, and the gate would fail.
  constexpr size_t count = 600;
  const bool takes_turns = GENERATE(false, true);
  Numbers matrix(2 * count), seen(count), expected(count, count);
  Gate gate;
  kb::graph_options options = one_device();
  options.max_pending = 3 * count;
  kb::graph graph(options);
  const auto Matrix = graph.track(matrix).rows_of(count);
  const auto add_up = [&](size_t index) {
    graph.submit([](const cl_uint *all, cl_uint *sum) { *sum = std::reduce(all, all + count); },
                 Matrix, &seen[index]);
  };
  graph.submit([&](cl_uint *) { gate.pass(); }, Matrix);
  for (size_t index = 0; index < count; ++index) {
    graph.submit([](kb::grid<cl_uint> column) { ++column(0, 0); }, Matrix.block(index, 0, 1, 2));
    if (takes_turns)
      add_up(index);
  }
  for (size_t index = 0; index < count && !takes_turns; ++index)
    add_up(index);
  gate.open();
  graph.wait();
  if (takes_turns)
    std::iota(expected.begin(), expected.end(), 1);
  CHECK(seen == expected);
}

TEST_CASE("windows that all overlap do not hold up a submit") {
  constexpr size_t windows = 1000;
  const Numbers signal(2 * windows);
  cl_uint order = 0;
  Gate gate;
  kb::graph graph(one_device());
  const auto Signal = graph.track(signal);
  const auto Order = graph.track(&order, 1);
  graph.submit([&](cl_uint *) { gate.pass(); }, Order);
  for (size_t first = 0; first < windows; ++first)
    graph.submit([](const cl_uint *, cl_uint *count) { ++*count; }, Signal.block(first, windows),
                 Order);
  gate.open();
  graph.wait();
  CHECK(order == windows);
}

TEST_CASE("the trace shows tasks and copies, and DOT the dependencies") {
  const ScratchFolder folder;
  Numbers a(4), b(4);
  REQUIRE(kb_start_trace((folder / "trace.json").c_str()) == CL_SUCCESS);
  kb::graph_options options = one_device();
  options.recorded_tasks = 3;
  kb::graph graph(options);
  const auto A = graph.track(a), B = graph.track(b);
  graph.submit(kb::task(jobs::increment).named("count \"up\""), items(4), A);
  graph.wait();
  graph.submit(jobs::copy, items(4), A, B);
  graph.submit(kb::task([](cl_uint *) {}).named("reset"), kb::discard(A.block(0, 1)));
  graph.submit([] {});
  graph.wait();
  REQUIRE(kb_stop_trace() == CL_SUCCESS);

  const std::string trace = folder.read("trace.json");
  for (const char *part : {R"("count \"up\"")", "\"reset\"", "\"task\"", "\"transfer\"", "uploads"})
    CHECK_THAT(trace, contains(part));
  const std::string device = kb::default_device().name();
  CHECK(graph.dot() == "digraph tasks {\n  node [shape=box];\n"
                       "  label=\"1 later tasks are not shown\";\n"
                       "  t1 [label=\"count \\\"up\\\"\\n" +
                           device +
                           "\"];\n"
                           "  t2 [label=\"copy\\n" +
                           device +
                           "\"];\n"
                           "  t1 -> t2 [label=\"from\"];\n"
                           "  t3 [label=\"reset\\nhost\"];\n"
                           "  t1 -> t3 [label=\"\", style=dashed];\n"
                           "  t2 -> t3 [label=\"\", style=dashed];\n}\n");
}

TEST_CASE("a const pointer that is not proved yields to const and overlapping data") {
  static const cl_uint table[] = {1, 2, 3, 4}; // in read-only memory
  REQUIRE(kb::get_access(jobs::add_unproved, 0) == kb::access::read_write);
  Numbers numbers{10, 20, 30}, sum(2), counter{7};
  kb::graph graph(one_device());
  const auto constants = graph.track(table, 4);
  graph.submit(jobs::add_unproved, items(2), constants, constants.block(2, 2), graph.track(sum));
  graph.wait();
  CHECK(sum == Numbers{4, 6});

  const auto all = graph.track(numbers);
  graph.submit(jobs::add_unproved, items(2), all.block(0, 2), all.block(1, 2), graph.track(sum));
  graph.submit(jobs::bump_in_branch, items(1), graph.track(counter));
  graph.wait();
  CHECK(sum == Numbers{30, 50});
  CHECK(counter == Numbers{8});
  CHECK_THROWS_WITH(graph.submit(jobs::bump_const, items(1), constants), contains("const away"));
}
