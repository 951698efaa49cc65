#include "faults.hpp"
#include "fixture.hpp"
#include "nn.kb.hpp"

#include <kernelbind/builtins.hpp>

#include <thread>

using namespace kernelbind::test;

TEST_CASE("built-ins are tasks like any kernel", "[vendors]") {
  const std::vector<float> a = {1, 2, 3, 4}, b = {5, 6, 7, 8};
  std::vector<float> c(4);
  kb::graph graph;
  const auto A = graph.track(a), B = graph.track(b);
  const auto C = graph.track(c);
  graph.submit(kb::task(nn::pocl_sgemm_local_f32).on(graph.devices().back()), kb::launch(2, 2), A,
               B, kb::discard(C), 2, 2, 2);
  graph.submit(nn::pocl_arith_add_f32, kb::launch(4), C, A, C);
  graph.wait();
  CHECK(c == std::vector<float>{20, 24, 46, 54});

  graph.submit(kb::task(nn::pocl_sgemm_local_f32).on(graph.devices().back()), kb::launch(2, 2), A,
               B, C, 2, 2, 50);
  CHECK_THROWS_AS(graph.wait(), kb::task_error);
}

TEST_CASE("a built-in refuses options and rounding up") {
  const kb::buffer<float> x(std::vector<float>{1, 2});
  const kb::options options("-DN=2");
  const auto names_them = contains("takes no build options, but it was given: -DN=2");
  CHECK_THROWS_WITH(nn::pocl_arith_add_f32(kb::launch(2).options(options), x, x, x), names_them);
  CHECK_THROWS_WITH(kb::build_with(nn::module(), options), names_them);
  CHECK_THROWS_WITH(nn::pocl_arith_add_f32(kb::launch(2).round_up(), x, x, x),
                    contains("cannot be rounded up"));
  kb::graph graph(one_device());
  CHECK_THROWS_WITH(graph.submit(nn::pocl_arith_add_f32, kb::launch(2).options(options), x, x, x),
                    contains("cannot submit") && contains("takes no options"));
  CHECK(x.read() == std::vector<float>{1, 2});
}

TEST_CASE("a cancelled task writes nothing to its stream") {
  std::vector<cl_char> from(4, 'a'), to(4);
  std::atomic<size_t> written = 0;
  const kb::stream sink(nn::pocl_io_stream_out_i8, [&](void *, size_t size) {
    written += size;
    return size;
  });
  Faults faults;
  kb::graph graph(one_device());
  const auto To = graph.track(to);
  faults.kernels_until_failure = 1;
  faults.hides_ends = true;
  graph.submit(nn::pocl_copy_i8, items(4), graph.track(from), To);
  graph.submit(nn::pocl_io_stream_out_i8, kb::launch(4), To);
  while (faults.kernels == 0)
    std::this_thread::yield();
  // Time enough for it to be queued behind the copy, if it could be.
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  faults.hides_ends = false;
  CHECK_THROWS_WITH(graph.wait(), contains("1 cancelled"));
  CHECK(written == 0);
}

TEST_CASE("a stream that fails does not stop a task that only follows it") {
  std::vector<cl_char> from(4, 'a'), sent(4);
  const kb::stream sink(nn::pocl_io_stream_out_i8, [](void *, size_t) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return size_t{0};
  });
  kb::graph graph(one_device());
  const auto Sent = graph.track(sent);
  graph.submit(nn::pocl_io_stream_out_i8, kb::launch(4), Sent);
  graph.submit(nn::pocl_copy_i8, items(4), graph.track(from), Sent);
  CHECK_THROWS_WITH(graph.wait(), contains("stream_out") && !contains("more failed"));
  CHECK(sent == from);
  CHECK(on_device(graph).chained_tasks == 0);
}
