#include "fixture.hpp"
#include "support/comes_true.hpp"

#include "basic.kb.h"
#include "pair.kb.h"

#include <kernelbind/queue.hpp>

#include <algorithm>
#include <thread>

using namespace kernelbind::test;

namespace {

constexpr int thread_count = 8;

void on_threads(const auto &body) {
  std::vector<std::jthread> threads;
  for (int index = 0; index < thread_count; ++index)
    threads.emplace_back(body, index);
}

bool takes_threads() { return platform() != "oclgrind"; }

cl_platform_id platform_of(cl_device_id device) {
  cl_platform_id id = nullptr;
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &id, nullptr);
  return id;
}

/// Launches in each context in turn, each launch waiting for the one before.
void run_chain(const std::vector<const OwnContext *> &contexts) {
  std::vector<Memory> outs;
  std::vector<Event> events(contexts.size());
  for (size_t i = 0; i < contexts.size(); ++i) {
    outs.push_back(buffer({0}, contexts[i]->handle));
    kb_launch how = over(1, contexts[i]->queues[0]);
    how.wait = i == 0 ? nullptr : events[i - 1].address();
    how.wait_count = i == 0 ? 0 : 1;
    how.event = events[i].address();
    REQUIRE_OK(pair_ten_two(&how, outs[i]));
  }
  REQUIRE_OK(kb_wait(events.back().address(), 1));
  for (size_t i = 0; i < contexts.size(); ++i) {
    cl_int status = CL_QUEUED;
    clGetEventInfo(events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    CHECK(status == CL_COMPLETE);
    CHECK(read(outs[i], 1, contexts[i]->queues[0]) == Ints{20});
  }
}

} // namespace

TEST_CASE("threads that launch one kernel each get their own arguments") {
  SKIP_UNLESS(takes_threads(), "a thread-safe driver");
  const bool shared = GENERATE(true, false);
  constexpr cl_long launches = 1000;
  std::vector<Memory> totals;
  std::vector<Queue> queues;
  for (int index = 0; index < thread_count; ++index) {
    totals.push_back(buffer(std::vector<cl_long>(thread_count)));
    queues.push_back(shared ? Queue() : new_queue());
  }
  std::atomic<int> failures = 0;
  on_threads([&](int index) {
    const kb_launch how = over(1, queues[index]);
    for (cl_long i = 1; i <= launches; ++i)
      failures += basic_tally(&how, totals[index], index, i * (index + 1)) != CL_SUCCESS;
  });
  CHECK(failures == 0);
  for (int index = 0; index < thread_count; ++index) {
    std::vector<cl_long> wanted(thread_count);
    wanted[index] = launches * (launches + 1) / 2 * (index + 1);
    CHECK(read<cl_long>(totals[index], thread_count, queues[index]) == wanted);
  }
}

TEST_CASE("a module can be released while other threads launch it") {
  SKIP_UNLESS(takes_threads(), "a thread-safe driver");
  const Memory totals = buffer(std::vector<cl_long>(thread_count));
  std::atomic<int> failures = 0;
  on_threads([&](int index) {
    kb_launch how = over(1);
    for (int i = 0; i < 100; ++i) {
      how.blocking = i % 10 == 0;
      failures += basic_tally(&how, totals, index, 1) != CL_SUCCESS;
      if (i == 10 * index)
        failures += kb_release_module(basic_module()) != CL_SUCCESS;
    }
  });
  CHECK(failures == 0);
  CHECK(read<cl_long>(totals, thread_count) == std::vector<cl_long>(thread_count, 100));
}

TEST_CASE("a callback inside a launch may launch and release") {
  static cl_mem inner;
  const Memory a = buffer({0}), b = buffer({0});
  inner = b;
  const kb_launch how = over(1);
  REQUIRE_OK(basic_fill(&how, a, 0));
  spy::inside_next_launch = [] {
    basic_fill(&once, inner, 2);
    kb_release_module(basic_module());
  };
  REQUIRE_OK(basic_fill(&how, a, 1));
  CHECK(read(a) == Ints{1});
  CHECK(read(b) == Ints{2});
  CHECK(spy::growth(spy::builds, [&] { REQUIRE_OK(basic_fill(&how, a, 3)); }) == 1);
}

TEST_CASE("wait lists order an out-of-order queue") {
  constexpr auto out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  SKIP_UNLESS(device_info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES) & out_of_order,
              "out-of-order queues");
  const Queue queue = new_queue(out_of_order);
  const Memory sums = buffer({1});
  std::vector<Event> events(20);
  for (size_t i = 0; i < events.size(); ++i) {
    kb_launch how = over(1, queue);
    how.wait = i == 0 ? nullptr : events[i - 1].address();
    how.wait_count = i == 0 ? 0 : 1;
    how.event = events[i].address();
    how.blocking = i + 1 == events.size();
    REQUIRE_OK(basic_add(&how, sums, sums));
  }
  CHECK(read(sums) == Ints{1 << 20});
}

TEST_CASE("a queue is flushed when another waits for its command") {
  SKIP_UNLESS(takes_threads(), "a flush that does not wait");
  const Queue first = new_queue(), second = new_queue();
  const Memory sums = buffer({1});
  Event gate(clCreateUserEvent(kb_default_context(), nullptr));
  const auto flushes_to_launch = [&](cl_command_queue queue, Event &after, Event &done) {
    kb_launch how = over(1, queue);
    how.wait = after.address();
    how.wait_count = 1;
    how.event = done.address();
    return spy::growth(spy::flushes, [&] { REQUIRE_OK(basic_add(&how, sums, sums)); });
  };
  Event a, b, c;
  CHECK(flushes_to_launch(first, gate, a) == 0);
  CHECK(flushes_to_launch(first, a, b) == 0);
  cl_int status = CL_COMPLETE;
  clGetEventInfo(b, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  // Some drivers submit a command unasked, and a board would block in the flush.
  CHECK(flushes_to_launch(second, b, c) == (status == CL_QUEUED && !is_board() ? 1 : 0));
  REQUIRE_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(read(sums, 1, second) == Ints{8});
}

TEST_CASE("kb::flush takes a raw queue") {
  SKIP_UNLESS(!is_board(), "a flush on the calling thread");
  const Queue queue = new_queue();
  CHECK(spy::growth(spy::flushes, [&] { kb::flush(cl_command_queue{queue}); }) == 1);
}

TEST_CASE("many queues come and go") {
  const Memory totals = buffer(std::vector<cl_long>(1));
  std::vector<Queue> kept;
  for (int round = 0; round < 200; ++round) {
    Queue queue = new_queue();
    kb_launch how = over(1, queue);
    how.blocking = CL_TRUE;
    REQUIRE_OK(basic_tally(&how, totals, 0, 1));
    if (round % 3 == 0)
      kept.push_back(std::move(queue));
  }
  CHECK(read<cl_long>(totals)[0] == 200);
}

TEST_CASE("each device of a context gets its program") {
  std::vector<cl_device_id> devices = all_devices();
  std::erase_if(devices, [](cl_device_id device) {
    return platform_of(device) != platform_of(kb_default_device());
  });
  SKIP_UNLESS(devices.size() > 1, "two devices");
  const OwnContext context(devices);
  // The second time, the programs come from the cache.
  for (int round = 0; round < 2; ++round) {
    REQUIRE_OK(kb_release_module(pair_module()));
    for (size_t i = devices.size(); i-- > 0;) {
      const Memory out = buffer({0}, context.handle);
      const kb_launch how = over(1, context.queues[i]);
      REQUIRE_OK(pair_hundred_one(&how, out));
      CHECK(read(out, 1, context.queues[i]) == Ints{100});
    }
  }
}

TEST_CASE("a launch waits for an event of another context") {
  const OwnContext a, b;
  run_chain({&a, &b, &a});

  SKIP_UNLESS(platform() != "oclgrind", "a flush behind a user event");
  Event gate(clCreateUserEvent(a.handle, nullptr)), done;
  const Memory out = buffer({0}, b.handle);
  kb_launch how = over(1, b.queues[0]);
  how.wait = gate.address();
  how.wait_count = 1;
  how.event = done.address();
  REQUIRE_OK(pair_ten_two(&how, out));
  REQUIRE_OK(kb_flush(b.queues[0]));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  cl_int status = CL_COMPLETE;
  clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  CHECK(status > CL_RUNNING);
  clSetUserEventStatus(gate, CL_COMPLETE);
  CHECK(read(out, 1, b.queues[0]) == Ints{20});

  Event failed(clCreateUserEvent(a.handle, nullptr));
  clSetUserEventStatus(failed, CL_OUT_OF_RESOURCES);
  how.wait = failed.address();
  how.event = nullptr;
  CHECK_FAILS(pair_ten_two(&how, out), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "'two'",
              "CL_OUT_OF_RESOURCES");
}

TEST_CASE("a launch behind an event that has failed is refused") {
  const Memory out = buffer({0});
  Event failed(clCreateUserEvent(kb_default_context(), nullptr));
  clSetUserEventStatus(failed, CL_OUT_OF_RESOURCES);
  kb_launch how = over(1);
  how.wait = failed.address();
  how.wait_count = 1;
  how.blocking = GENERATE(CL_FALSE, CL_TRUE);
  CHECK_FAILS(basic_fill(&how, out, 1), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "'fill'",
              "CL_OUT_OF_RESOURCES");
  CHECK(read(out) == Ints{0});
}

TEST_CASE("every device of every platform works in one process", "[platforms]") {
  std::vector<std::unique_ptr<OwnContext>> owned;
  std::vector<const OwnContext *> chain;
  for (cl_device_id device : all_devices())
    chain.push_back(owned.emplace_back(std::make_unique<OwnContext>(std::vector{device})).get());
  chain.push_back(chain.front());
  run_chain(chain);
}

TEST_CASE("releasing a context gives back every reference, those of idle threads too") {
  for (int round = 0; round < 3; ++round) {
    const OwnContext context;
    const Memory out = buffer({0}, context.handle);
    const kb_kernel *kernel = kb_find_kernel(pair_module(), "ten_one");
    Owned<cl_program, clReleaseProgram> program;
    REQUIRE_OK(kb_get_program(kernel, context.queues[0], program.address()));
    const kb_launch how = over(1, context.queues[0]);
    REQUIRE_OK(pair_ten_one(&how, out));
    std::jthread([&] { pair_ten_one(&how, out); }).join();
    CHECK(read(out, 1, context.queues[0]) == Ints{10});

    REQUIRE_OK(kb_release_context(context.handle));
    // A driver lets go of a finished command's kernel in its own time.
    CHECK(comes_true([&] {
      cl_uint references = 0;
      clGetProgramInfo(program, CL_PROGRAM_REFERENCE_COUNT, sizeof references, &references,
                       nullptr);
      return references == 1;
    }));
    CHECK(spy::growth(spy::builds, [&] { REQUIRE_OK(pair_ten_one(&how, out)); }) == 1);
  }
}

TEST_CASE("contexts that the user releases without a word do not pile up") {
  Owned<cl_program, clReleaseProgram> first;
  const kb_kernel *kernel = kb_find_kernel(pair_module(), "ten_one");
  const auto references = [&] {
    cl_uint count = 0;
    clGetProgramInfo(first, CL_PROGRAM_REFERENCE_COUNT, sizeof count, &count, nullptr);
    return count;
  };
  cl_device_id device = kb_default_device();
  for (int round = 0; round < 12; ++round) {
    const Owned<cl_context, clReleaseContext> context(
        clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr));
    const Queue queue(clCreateCommandQueue(context, device, 0, nullptr));
    Owned<cl_program, clReleaseProgram> later;
    REQUIRE_OK(kb_get_program(kernel, queue, round == 0 ? first.address() : later.address()));
    if (round == 4)
      CHECK(references() > 1);
  }
  CHECK(references() == 1);
}

TEST_CASE("launches follow the default queue") {
  const kb_launch how = over(1);
  const auto queue_used = [&] {
    Event event;
    kb_launch with_event = how;
    with_event.event = event.address();
    const Memory out = buffer({0});
    REQUIRE_OK(pair_ten_one(&with_event, out));
    CHECK(read(out) == Ints{10});
    cl_command_queue queue = nullptr;
    clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, nullptr);
    return queue;
  };
  cl_command_queue original = queue_used();
  {
    const OwnContext context;
    REQUIRE_OK(kb_set_default_queue(context.queues[0]));
    CHECK(kb_default_context() == context.handle);
    CHECK(queue_used() == context.queues[0]);
    REQUIRE_OK(kb_set_default_queue(nullptr));
    CHECK(queue_used() == original);
  }
  REQUIRE_OK(kb_release_context(kb_default_context()));
  cl_command_queue remade = queue_used();
  CHECK(remade == kb_default_queue());
}

TEST_CASE("devices are found by kind, index or name") {
  cl_device_id found = nullptr;
  const std::vector<cl_device_id> devices = all_devices();
  REQUIRE_OK(kb_find_device(std::to_string(devices.size() - 1).c_str(), &found));
  CHECK(found == devices.back());
  REQUIRE_OK(kb_find_device(kb_device_kind(devices[0]), &found));
  CHECK(found == devices[0]);
  char name[256] = {};
  clGetDeviceInfo(devices[0], CL_DEVICE_NAME, sizeof name, name, nullptr);
  REQUIRE_OK(kb_find_device(name, &found));
  CHECK(found == devices[0]);
  CHECK_FAILS(kb_find_device("abacus", &found), CL_DEVICE_NOT_FOUND, "'abacus'", name);
}
