// Who hears of a bad access, and when.
#include "jobs.kb.hpp"
#include "support/platform.hpp"

#include <kernelbind/binary.hpp>
#include <kernelbind/kernelbind.hpp>
#ifdef WITH_TASKS
#include <kernelbind/tasks.hpp>
#endif

#include <future>

using kernelbind::test::platform;

namespace {

/// The error of `action`, which must be that of a bad access, or empty.
std::string report_of(auto action) {
  try {
    action();
    return "";
  } catch (const kb::error &error) {
    return error.status() == CL_INVALID_BUFFER_SIZE ? error.what() : "another error";
  }
}

/// The elements that a report names, in its order.
std::vector<int> elements_in(const std::string &report) {
  std::vector<int> found;
  for (std::size_t at = 0; (at = report.find("element ", at)) != std::string::npos;)
    found.push_back(std::stoi(report.substr(at += 8)));
  return found;
}

#define CHECK_REPORTS(action, ...)                                                                 \
  CHECK(elements_in(report_of([&] { action; })) == std::vector<int>{__VA_ARGS__})
#define CHECK_QUIET(action) CHECK_NOTHROW(action)

struct Put {
  kb::buffer<cl_int> out{std::vector<cl_int>(4)};
  std::vector<kb::buffer<cl_int>> places;

  Put() {
    for (cl_int index = 0; index < 10; ++index)
      places.emplace_back(std::vector{index});
  }
  kb::event operator()(int index, const kb::launch &how = kb::launch(1)) const {
    return jobs::put(how, out, places.at(index));
  }
};

} // namespace

TEST_CASE("a report names the work-item, and the good accesses are still made") {
  const kb::buffer<cl_int> out(std::vector<cl_int>(4)), where(std::vector{0, 1, 7, 3});
  CHECK(report_of([&] { jobs::put(kb::launch(4).blocking(), out, where); }) ==
        "kernel 'put' (jobs.cl:2) would write element 7 of 'out', which has 4; the range is 4, and "
        "the work-item is 2 (CL_INVALID_BUFFER_SIZE)");
  CHECK(out.read() == std::vector{1, 1, 0, 1});

  const kb::buffer<cl_int> five(5);
  CHECK(report_of([&] { jobs::transpose(kb::launch(3, 2).unchecked().blocking(), five, 2); }) ==
        "kernel 'transpose' (jobs.cl:6) would write element 5 of 'out', which has 5; the range is "
        "3x2, and the work-item is (2, 1) (CL_INVALID_BUFFER_SIZE)");
}

TEST_CASE("an access through a null buffer is reported") {
  const kb::buffer<cl_int> none, where(std::vector{2});
  CHECK(report_of([&] {
          jobs::put(kb::launch(1).unchecked().blocking(), none, where);
        }).find("write element 2 of 'out', which is null") != std::string::npos);
}

TEST_CASE("the next wait on the queue reports a bad access, once") {
  const Put put;
  put(5);
  CHECK_REPORTS(kb::finish(), 5);
  CHECK_QUIET(kb::finish());
  put(6);
  CHECK_REPORTS(put.out.read(), 6);
  put(7);
  CHECK_REPORTS(put(0).wait(), 7);
  put(8);
  CHECK_REPORTS(const auto mapped = put.out.map(), 8);
  put(9);
  put(4);
  CHECK_REPORTS(put(0, kb::launch(1).blocking()), 9, 4);
  CHECK_QUIET(kb::finish());
}

TEST_CASE("the end of a mapping, which cannot throw, leaves the report to the next wait") {
  const Put put;
  {
    const auto mapped = put.places[0].map();
    put(5);
  }
  CHECK_REPORTS(kb::finish(), 5);
}

TEST_CASE("an event reports its own launch at each wait, and no later launch") {
  const Put put;
  const kb::event good = put(0), bad = put(5), worse = put(6);
  REQUIRE(clFinish(kb_default_queue()) == CL_SUCCESS);
  CHECK_QUIET(good.wait());
  CHECK_REPORTS(bad.wait(), 5);
  CHECK_REPORTS(bad.wait(), 5);
  CHECK_QUIET(good.wait());
  CHECK_REPORTS(kb::finish(), 6);
  CHECK_REPORTS(worse.wait(), 6);
}

TEST_CASE("a queue reports only its own launches") {
  const Put put;
  const kb::queue other(kb::default_device());
  put(5, kb::launch(1).on(other));
  REQUIRE(clFinish(other.handle()) == CL_SUCCESS);
  CHECK_QUIET(kb::finish());
  CHECK_REPORTS(other.finish(), 5);
}

TEST_CASE("a wait does not depend on a later launch that is held back") {
  SKIP_UNLESS(platform() != "oclgrind", "a flush behind a user event");
  const Put put;
  const auto gate = kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr));
  const kb::event first = put(5);
  put(6, kb::launch(1).after(gate));
  CHECK_REPORTS(first.wait(), 5);
  clSetUserEventStatus(gate.handle(), CL_COMPLETE);
  CHECK_REPORTS(kb::finish(), 6);
}

TEST_CASE("no report is lost among many launches") {
  const Put put;
  for (int round = 0; round < 500; ++round) {
    put(round == 3 ? 5 : (round == 333 ? 6 : 0));
    if (round % 150 == 0)
      REQUIRE(clFinish(kb_default_queue()) == CL_SUCCESS);
  }
  CHECK_REPORTS(kb::finish(), 5, 6);
  for (int round = 0; round < 200; ++round)
    put(1);
  CHECK_QUIET(kb::finish());
}

TEST_CASE("each thread's blocking launches report their own") {
  SKIP_UNLESS(platform() != "oclgrind", "threads");
  const Put put;
  const auto count_wrong = [&](int index) {
    int wrong = 0;
    for (int round = 0; round < 100; ++round)
      wrong += elements_in(report_of([&] { put(index, kb::launch(1).blocking()); })) !=
               (index < 4 ? std::vector<int>() : std::vector{index});
    return wrong;
  };
  auto first = std::async(std::launch::async, count_wrong, 5);
  auto second = std::async(std::launch::async, count_wrong, 6);
  CHECK(count_wrong(0) + first.get() + second.get() == 0);
}

TEST_CASE("bound kernels, warm-ups and kernels that run together are checked") {
  const Put put;
  const kb::bound bound = jobs::put.bind(put.out, put.places[5]);
  CHECK_REPORTS(bound(kb::launch(1)).wait(), 5);
  CHECK_REPORTS(bound.warm_up(kb::launch(1)), 5);
  SKIP_UNLESS(platform() != "oclgrind", "a flush behind a user event");
  CHECK_REPORTS(kb::launch_together(kb::launch(), {{kb::launch(1), bound}}).wait(), 5);
}

TEST_CASE("branches and macros that options choose are checked") {
  const kb::buffer<cl_int> out(std::vector<cl_int>(4));
  const auto run = [&](const char *options, cl_int i) {
    jobs::optional(kb::launch(1).unchecked().options(kb::options(options)).blocking(), out, i);
  };
  CHECK_QUIET(run("-DSECOND", 1));
  CHECK_REPORTS(run("-DSECOND", 2), 4);
  CHECK_REPORTS(run("-DSECOND -DSPREAD", 2), 8);
  CHECK_REPORTS(run("-cl-opt-disable", 7), 7);
  CHECK_REPORTS(run("-DMODE=3", 2), 6);
  CHECK_QUIET(run("-DSHIFT=1 '-DAT(i)=(5 * i)'", 0));
  CHECK_REPORTS(run("-DSHIFT=1 '-DAT(i)=(5 * i)'", 2), 11);
  CHECK(out.read() == std::vector{0, 1, 2, 0});
}

TEST_CASE("a launch that supplies a file runs, and the others stay checked") {
  const kb::buffer<cl_int> out(std::vector<cl_int>(2));
  const kb::options seven = kb::options().include("factor.h", "#define FACTOR 7");
  kb::build_with(jobs::module(), seven);
  jobs::scaled(kb::launch(1).options(seven), out, 0);
  jobs::scaled(kb::launch(1), out, 1);
  CHECK_REPORTS(jobs::scaled(kb::launch(1).unchecked(), out, 2).wait(), 2);
  CHECK(out.read() == std::vector{7, 1});
}

TEST_CASE("local ids follow a required group size that an option changes") {
  const kb::buffer<cl_int> out(std::vector<cl_int>(5));
  jobs::tiled(kb::launch(3), out);
  CHECK(out.read() == std::vector{0, 1, 2, 0, 0});
  CHECK_REPORTS(jobs::tiled(kb::launch(5).options(kb::options("-DGROUP=5")), out).wait(), 4);
  CHECK(out.read() == std::vector{0, 1, 2, 3, 0});
}

TEST_CASE("shared virtual memory is checked against its allocation") {
  cl_bool has_svm = CL_FALSE;
  kb_supports_svm(kb_default_device(), KB_SVM_COARSE, &has_svm);
  SKIP_UNLESS(has_svm && platform() != "oclgrind", "shared virtual memory");
  const kb::svm<cl_int> memory(64);
  const auto run = [&](cl_int index) {
    jobs::put(kb::launch(1).blocking(), kb::svm_ptr<cl_int>(memory.data() + 32),
              kb::buffer<cl_int>(std::vector{index}));
  };
  CHECK_QUIET(run(-32));
  CHECK_QUIET(run(31));
  CHECK_REPORTS(run(32), 64);
  CHECK_REPORTS(run(-33), -1);
}

#ifdef WITH_TASKS
TEST_CASE("a task with a bad access fails") {
  SKIP_UNLESS(platform() != "oclgrind", "threads");
  std::vector<cl_int> out(4), good{1}, bad{5};
  kb::graph graph;
  const auto tracked = graph.track(out);
  graph.submit(jobs::put, kb::launch(1), tracked, graph.track(good));
  CHECK_QUIET(graph.wait());
  graph.submit(jobs::put, kb::launch(1), tracked, graph.track(bad));
  CHECK_REPORTS(graph.wait(), 5);
}
#endif
