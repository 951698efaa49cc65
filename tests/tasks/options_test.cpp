// Tasks and candidates whose launches have options.
#include "fixture.hpp"
#include "other.kb.hpp"
#include "support/scratch_folder.hpp"

using namespace kernelbind::test;

namespace {

kb::options mark(int value) { return kb::options().define("MARK", value); }

/// Gives the test a cache of its own.
struct QuietTuning {
  QuietTuning() {
    kb::set_cache_dir(folder.path().string());
    options.seconds = 0;
    options.progress = nullptr;
  }
  ~QuietTuning() { kb_set_cache_dir(nullptr); }

  cl_uint marked(auto launch) const {
    to.fill(0);
    launch();
    return to.read()[0];
  }

  ScratchFolder folder;
  kb::tuner_options options;
  const kb::buffer<cl_uint> to{Numbers(4)};
};

} // namespace

TEST_CASE("each task runs with its launch's options, which it keeps") {
  Numbers a(3), b(1), c(1);
  Gate gate;
  kb::graph graph(one_device());
  const auto A = graph.track(a), B = graph.track(b), C = graph.track(c);
  graph.submit([&](cl_uint *, cl_uint *, cl_uint *) { gate.pass(); }, A, B, C);
  graph.submit(jobs::mark, kb::launch(1).local(2).round_up().options(mark(2)), A);
  graph.submit(jobs::mark, items(1).options(mark(3)), B);
  graph.submit(jobs::mark, items(1), C);
  gate.open();
  graph.wait();
  CHECK(a == Numbers{2, 2, 0});
  CHECK(b == Numbers{3});
  CHECK(c == Numbers{1});

  // A failure is remembered for those options alone.
  graph.submit(jobs::mark, items(1).options("-DMARK=nonsense"), A);
  CHECK_THROWS_WITH(graph.wait(), contains("-DMARK=nonsense"));
  graph.submit(jobs::mark, items(1).options(mark(3)), C);
  graph.wait();
  CHECK(c == Numbers{3});
}

TEST_CASE("under options, a task may write all that its qualifiers allow") {
  Numbers from{5}, to(1);
  kb::graph graph(one_device());
  const auto From = graph.track(from), To = graph.track(to);
  graph.submit(other::take, items(1).options("-DSPOIL=++"), From, To);
  graph.wait();
  CHECK(to == Numbers{5});
  CHECK(from == Numbers{6});
}

TEST_CASE("an alternative's options follow the submitted ones") {
  const auto run = [](const kb::options &submitted, const kb::options &own) {
    Numbers a(1);
    kb::graph graph(one_device());
    graph.submit(kb::task(other::mark)
                     .alternative(jobs::mark, kb::default_device(),
                                  [&](const kb_range &) { return items(1).options(own); }),
                 items(1).options(submitted), graph.track(a));
    graph.wait();
    return a[0];
  };
  CHECK(run(mark(2), {}) == 2);
  CHECK(run(mark(2), mark(3)) == 3);
}

TEST_CASE_METHOD(QuietTuning, "a candidate's options follow its launch's, also in the record") {
  using Result = kb::tuning_trial::outcome;
  const auto tune = [&](const kb::options &given, bool rounds_up = true) {
    kb::tuner tuner("mark", options);
    const kb::launch how = kb::launch(4).local(2).round_up(rounds_up).options(given);
    tuner.add(jobs::mark, how, to).named("first");
    tuner.add(jobs::mark, how, to).named("second").define("MARK", {2, 3});
    tuner.add(jobs::mark, kb::launch(3).local(2).round_up().options(mark(2)), to);
    tuner.add(jobs::mark, how, to).named("malformed").options("-DMARK='2");
    return tuner.run();
  };
  const kb::tuning best = tune(mark(2));
  REQUIRE(best.trials().size() == 5);
  CHECK(best.trials()[1].result == Result::timed);
  CHECK(best.trials()[2].result == Result::differs);
  CHECK(best.trials()[3].result == Result::timed);
  CHECK(best.trials()[3].name == "mark -DMARK=2 local 2");
  CHECK_THAT(best.trials()[4].reason, contains("never closed"));
  CHECK(marked(best) == 2);

  const kb::tuning recalled = tune(mark(2));
  CHECK(recalled.is_remembered());
  CHECK(marked(recalled) == 2);
  CHECK_FALSE(tune(mark(3)).is_remembered());
  CHECK_FALSE(tune(mark(2), false).is_remembered());
}

TEST_CASE_METHOD(QuietTuning, "a winner hands out its options with its kernel or its launch") {
  kb::tuner tuner("mark", options);
  tuner.add(jobs::mark, items(1), to).define("MARK", {3});
  const kb::tuning best = tuner.run();
  CHECK(best.options() == "-DMARK=3");
  CHECK(marked([&] { jobs::mark(best.launch(), to); }) == 1);
  CHECK(marked([&] { jobs::mark(best.launch_with_options(), to); }) == 3);
  CHECK(kb::get_program(best.kernel()) == kb::get_program_with(jobs::mark, mark(3)));

  cl_mem memory = to.handle();
  const kb_arg argument{&memory, KB_IDENTITY_UNKNOWN};
  for (const kb::launch &launch : {items(1), items(1).options(mark(2))}) {
    const kb_launch how = launch.raw();
    CHECK(marked([&] { REQUIRE(kb_enqueue(best.kernel(), &how, &argument) == CL_SUCCESS); }) == 3);
  }
}

TEST_CASE_METHOD(QuietTuning, "a winner with options of its own keeps the module's of its run") {
  kb::set_options(jobs::module(), "-DMARK=2");
  kb::tuner tuner("mark", options);
  tuner.add(jobs::mark, items(1), to).options("-DUNUSED");
  const kb::tuning best = tuner.run();
  kb::set_options(jobs::module(), "-DMARK=3");
  CHECK(marked(best) == 2);
  kb::set_options(jobs::module(), "");
}
