#include "fixture.hpp"
#include "nn.kb.hpp"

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
