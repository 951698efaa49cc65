// The check before a launch, in tasks and in the tuner.
#include "fixture.hpp"

using namespace kernelbind::test;

TEST_CASE("a task that would write past its block fails") {
  Numbers numbers(8);
  kb::graph graph(one_device());
  const auto all = graph.track(numbers);
  graph.submit(jobs::increment, items(8), all);
  graph.wait();
  graph.submit(jobs::increment, items(4), all.block(2, 3));
  CHECK_THAT(failure_of([&] { graph.wait(); }).what(),
             contains("would write element 3 of 'value', which has 3; the range is 4"));
  CHECK(numbers == Numbers(8, 1));
}

TEST_CASE("the tuner drops a candidate that would overrun") {
  const kb::buffer<cl_uint> values(Numbers(6));
  kb::tuner_options options;
  options.seconds = 0;
  options.use_remembered = false;
  options.progress = nullptr;
  kb::tuner tuner("overrun", options);
  tuner.add(jobs::increment, items(6), values);
  tuner.add(jobs::increment, kb::launch(6).round_up(), values).local_sizes({kb_range1(4)});
  const kb::tuning best = tuner.run();
  CHECK(best.index() == 0);
  CHECK(best.trials()[1].result == kb::tuning_trial::outcome::cannot_launch);
  CHECK_THAT(best.trials()[1].reason,
             contains("element 6 of 'value', which has 6; the range is 8"));
}
