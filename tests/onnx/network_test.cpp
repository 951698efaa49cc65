// A generated network, as a program uses it. make_net.py says what it computes.
#include "net.kb.hpp"
#include "small.kb.hpp"
#include "support/platform.hpp"

#include <kernelbind/builtins.hpp>
#ifdef HAS_TASKS
#include <kernelbind/tasks.hpp>
#endif

#include <algorithm>
#include <cmath>
#include <future>

extern "C" cl_int run_from_c(cl_mem image, cl_mem scores);

namespace {

using Floats = std::vector<float>;
constexpr std::size_t plane = 64, classes = net::scores_shape1;
static_assert(net::image_size == 2 * 2 * plane && net::image_shape0 == 2 && classes == 40000);

/// As the kernel `paint`.
Floats painted(float level) {
  Floats image(net::image_size);
  for (int at = 0; at < net::image_size; ++at) {
    const int base = at / 128 - at / 64 % 2 * 5;
    image[at] = level * static_cast<float>(at % 7) + static_cast<float>(base);
  }
  return image;
}

std::size_t wrong_scores(const Floats &scores, float level, double sign = 1) {
  const Floats image = painted(level);
  std::size_t wrong = 0;
  for (std::size_t item = 0; item < 2; ++item) {
    double mean = 0;
    for (std::size_t at = 2 * plane * item; at < 2 * plane * item + plane; ++at)
      mean += (std::max(3.0 * image[at] - image[at + plane] + 1, 0.0) + image[at]) / plane;
    for (std::size_t k = 0; k < classes; ++k) {
      const double wanted = sign * (mean * static_cast<double>(k + 1) - static_cast<double>(k));
      wrong += !(std::abs(scores.at(item * classes + k) - wanted) <= 1e-4 * std::abs(wanted));
    }
  }
  return wrong;
}

std::string failure_of(auto call) {
  try {
    call();
  } catch (const kb::error &error) {
    return error.what();
  }
  return "no failure";
}

} // namespace

#define CHECK_FAILS(call, words) CHECK(failure_of([&] { call; }).find(words) != std::string::npos)

TEST_CASE("a network runs between the user's kernels, and leaves its input alone") {
  kb::buffer<float> image(net::image_size), scores(net::scores_size);
  small::paint(kb::launch(image.size()), image, 2.0F);
  net::run(kb::launch(), image, scores);
  small::negate(kb::launch(scores.size()), scores);
  CHECK(wrong_scores(scores.read(), 2, -1) == 0);
  CHECK(image.read() == painted(2));

  REQUIRE(run_from_c(image.handle(), scores.handle()) == CL_SUCCESS);
  CHECK(wrong_scores(scores.read(), 2) == 0);
}

TEST_CASE("runs that share intermediate buffers keep apart on a queue that is out of order") {
  SKIP_UNLESS(kernelbind::test::platform() != "oclgrind", "queues that are out of order");
  const kb::queue queue(kb::queue_options::out_of_order);
  std::vector<kb::buffer<float>> results;
  std::vector<kb::event> ends;
  for (int run = 0; run < 4; ++run) {
    kb::buffer<float> image(net::image_size);
    const kb::event ready = small::paint(kb::launch(image.size()).on(queue), image, 1.0F + run);
    const kb::launch how = kb::launch().on(queue).after(ready);
    const auto &scores = results.emplace_back(net::scores_size);
    ends.push_back(run % 2 ? net::run(how, image, scores) : small::run(how, image, scores));
  }
  for (int run = 0; run < 4; ++run) {
    ends[run].wait();
    CHECK(wrong_scores(results[run].read(), 1.0F + run) == 0);
  }
}

TEST_CASE("a run returns at once, and waits for its events") {
  SKIP_UNLESS(kernelbind::test::platform() != "oclgrind", "a driver with threads");
  kb::buffer<float> image(painted(1)), scores(net::scores_size);
  const kb::queue queue(kb::default_device());
  const kb::event gate = kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr));
  const kb::event done = small::run(kb::launch().on(queue).after(gate), image, scores);
  image.write(painted(3));
  REQUIRE(clSetUserEventStatus(gate.handle(), CL_COMPLETE) == CL_SUCCESS);
  done.wait();
  CHECK(wrong_scores(scores.read(), 3) == 0);
}

TEST_CASE("pending runs outlast their queues' intermediate buffers") {
  SKIP_UNLESS(kernelbind::test::platform() != "oclgrind", "a driver with threads");
  const kb::event gate = kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr));
  std::vector<kb::buffer<float>> results;
  std::vector<kb::event> ends;
  for (int run = 0; run < 12; ++run) {
    const kb::queue queue(kb::default_device());
    const kb::buffer<float> image(painted(1.0F + run));
    const kb::launch how = kb::launch().on(queue).after(gate);
    const auto &scores = results.emplace_back(net::scores_size);
    ends.push_back(net::run(how, image, scores));
  }
  REQUIRE(clSetUserEventStatus(gate.handle(), CL_COMPLETE) == CL_SUCCESS);
  for (int run = 0; run < 12; ++run) {
    ends[run].wait();
    CHECK(wrong_scores(results[run].read(), 1.0F + run) == 0);
  }
}

TEST_CASE("threads run one network at once, on one queue and on their own") {
  SKIP_UNLESS(kernelbind::test::platform() != "oclgrind", "a driver that takes two threads");
  std::vector<std::future<std::size_t>> threads;
  for (int thread = 0; thread < 4; ++thread)
    threads.push_back(std::async(std::launch::async, [thread] {
      const kb::queue queue = thread < 2 ? kb::default_queue() : kb::queue(kb::default_device());
      const float level = 1.0F + thread;
      kb::buffer<float> image(painted(level)), scores(net::scores_size);
      std::size_t wrong = 0;
      for (int run = 0; run < 10; ++run) {
        net::run(kb::launch().on(queue).blocking(), image, scores);
        wrong += wrong_scores(scores.read(), level);
      }
      return wrong;
    }));
  for (auto &thread : threads)
    CHECK(thread.get() == 0);
}

TEST_CASE("a network's buffers and launch are checked before anything runs") {
  kb::buffer<float> image(painted(1)), tiny(10);
  const auto scores = kb::buffer<float>::filled(net::scores_size, 7);
  CHECK_FAILS(net::run(kb::launch(), tiny, scores),
              "network 'net.onnx': argument 'image' holds 10 elements, but the call needs 256");
  CHECK_FAILS(net::run(kb::launch(), image, tiny), "argument 'scores' holds 10 elements");
  CHECK_FAILS(net::run(kb::launch(), scores, scores), "'scores' is written, and overlaps 'image'");
  CHECK_FAILS(net::run(kb::launch(5), image, scores), "it takes no range");
  cl_mem unreadable = nullptr;
  REQUIRE(kb_create_buffer(nullptr, CL_MEM_WRITE_ONLY, sizeof(float) * net::image_size, nullptr,
                           &unreadable) == CL_SUCCESS);
  CHECK(run_from_c(unreadable, scores.handle()) == CL_INVALID_MEM_OBJECT);
  CHECK_THAT(kb_last_error(), kernelbind::test::contains("'image' is write-only"));
  clReleaseMemObject(unreadable);
  CHECK(scores.read() == Floats(net::scores_size, 7));

  cl_kernel raw = nullptr;
  CHECK(kb_create_kernel(net::run.handle(), nullptr, &raw) != CL_SUCCESS);
}

TEST_CASE("a network is built, bound, warmed up and released as any kernel is") {
  kb::buffer<float> image(painted(4));
  const auto scores = kb::buffer<float>::filled(net::scores_size, 7);
  kb::build(net::module());
  const kb::bound bound = net::run.bind(image, scores);
  bound.warm_up(kb::launch());
  CHECK(scores.read() == Floats(net::scores_size, 7));
  bound(kb::launch());
  REQUIRE(kb_release_module(net::module()) == CL_SUCCESS);
  CHECK(wrong_scores(scores.read(), 4) == 0);
  image.write(painted(5));
  bound(kb::launch());
  CHECK(wrong_scores(scores.read(), 5) == 0);
}

TEST_CASE("a module's options reach the user's kernels, and not its network") {
  kb::buffer<float> image(painted(1)), scores(net::scores_size);
  REQUIRE(kb_set_options(small::module(), "-Dget_global_id=no_such_function") == CL_SUCCESS);
  small::run(kb::launch(), image, scores);
  CHECK(wrong_scores(scores.read(), 1) == 0);
  CHECK_FAILS(small::negate(kb::launch(scores.size()), scores), "no_such_function");
  REQUIRE(kb_set_options(small::module(), "") == CL_SUCCESS);
}

#ifdef HAS_TASKS
TEST_CASE("a network is a task") {
  Floats image(net::image_size), scores(net::scores_size);
  kb::graph graph;
  const auto tracked_image = graph.track(image), tracked_scores = graph.track(scores);
  graph.submit(small::paint, kb::launch(image.size()), tracked_image, 6.0F);
  graph.submit(net::run, kb::launch(), tracked_image, tracked_scores);
  graph.wait();
  CHECK(wrong_scores(scores, 6) == 0);
}
#endif
