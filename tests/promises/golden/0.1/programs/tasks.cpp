#include "expect.h"
#include "world.kb.hpp"

#include <kernelbind/tasks.hpp>

using floats = std::vector<float>;

static void host_saxpy(float a, kb::span<const float> x, float *y) {
  for (std::size_t i = 0; i < x.size(); ++i)
    y[i] += a * x[i];
}

static void graph() {
  floats x{1, 2}, y{1, 2};
  kb::graph_options options;
  options.host_threads = 1;
  kb::graph g(options);
  auto X = g.track(x), Y = g.track(y);
  g.submit(world::saxpy, kb::launch(2), 2.0f, X, Y);
  g.submit([](kb::span<float> data, float more) { data[0] += more; }, Y.block(1, 1), 100.0f);
  const auto update = kb::task(world::saxpy).named("update").alternative(host_saxpy);
  g.submit(kb::task(update).on(kb::host_cores), kb::launch(2), 10, X, Y);
  g.wait();
  EXPECT(y == floats{13, 126});
  EXPECT(g.statistics().front().tasks == 2);

  g.submit(kb::task([](float *) { throw 1; }).named("thrower"), kb::discard(X));
  try {
    g.wait();
    EXPECT(!"a task's failure is thrown");
  } catch (const kb::task_error &error) {
    EXPECT(error.task_name() == std::string("thrower"));
  }
}

static void tuner() {
  const kb::buffer<float> x(floats(4, 1)), y(floats(4, 1));
  kb::tuner_options options;
  options.seconds = 0;
  options.progress = nullptr;
  kb::tuner tuner("saxpy", options);
  tuner.add(world::saxpy, kb::launch(4), 2, x, y).local_sizes({kb_range1(4)});
  tuner.add(world::saxpy, kb::launch(4).local(4), 3, x, y).named("wrong");
  const kb::tuning best = tuner.run();
  EXPECT(best.index() == 0 && best.trials()[1].result == kb::tuning_trial::outcome::differs);
  best();
  best(world::saxpy, 10, x, y);
  EXPECT(y.read() == floats(4, 13));
}

int main() {
  graph();
  tuner();
}
