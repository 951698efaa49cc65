#include "fixture.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <optional>

using namespace kernelbind::test;

namespace {

bool holds_in_child(auto claim) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(claim() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

bool is_refused_for_fork(auto action) {
  try {
    action();
  } catch (const kb::error &error) {
    return std::string(error.what()).find("made by fork") != std::string::npos;
  }
  return false;
}

} // namespace

TEST_CASE("a forked child is told of the threads that a graph or a driver has lost") {
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
  SKIP_UNLESS(false, "a build without sanitizers, whose own threads and checks a fork upsets");
#endif
  Numbers source{5}, copy(1);
  const auto increment = kb::task([](cl_uint *number) { ++*number; });
  std::optional<kb::graph> graph(one_device());
  std::optional data = graph->track(source);
  CHECK(holds_in_child([&] {
    graph->submit(increment, *data);
    graph->wait();
    return source == Numbers{6};
  }));

  graph->submit(increment, *data);
  graph->wait();
  CHECK(holds_in_child([&] {
    const bool is_refused = is_refused_for_fork([&] { graph->submit(increment, *data); }) &&
                            is_refused_for_fork([&] { graph->wait(); });
    graph.reset();
    data.reset();
    return is_refused;
  }));

  SKIP_UNLESS(platform().starts_with("pocl") || platform() == "intel-fpga",
              "a driver that cannot go on after a fork");
  CHECK(holds_in_child([&] {
    return is_refused_for_fork([&] {
      kb::graph fresh(one_device());
      fresh.submit(jobs::copy, items(1), fresh.track(source), fresh.track(copy));
      fresh.wait();
    });
  }));
}
