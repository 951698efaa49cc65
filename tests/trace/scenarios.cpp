// usage: trace_scenarios NAME [FILE]
//
// Small programs whose traces test_trace.py reads.
#include "work.kb.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <map>
#include <thread>

namespace {

const char *file = nullptr;

void check(cl_int status) {
  if (status != CL_SUCCESS)
    throw kb::error(status, kb_last_error());
}

kb::queue named_queue(const char *name) {
  kb::queue queue(kb::queue_options::in_order);
  check(kb_set_trace_queue_name(queue.handle(), name));
  return queue;
}

void basics() {
  const kb::queue second = named_queue("second");
  const kb::buffer<cl_uint> values(64);
  const std::vector<cl_uint> host(64, 3);
  const kb::event written = values.write_async(host);
  written.wait();
  const kb::event ran =
      work::churn(kb::launch(8, 4).local(2, 4).offset(0, 1).on(second).after(written), values, 100);
  work::churn(kb::launch(64).on(second), values, 10).wait();
  values.read(kb::transfer().after(ran));
  std::printf("%.0f\n", ran.seconds() * 1e9);
}

void staged() {
  const kb::transfer how = kb::transfer().via(kb::route::staged);
  const kb::buffer<cl_uint> values(64);
  const std::vector<cl_uint> host(64, 3);
  const kb::event written = values.write_async(host, how);
  const kb::event ran = work::churn(kb::launch(64).after(written), values, 10);
  values.read(kb::transfer(how).after(ran));
}

void own_queue() {
  cl_int status = CL_SUCCESS;
  const kb::queue own =
      kb::queue::adopt(clCreateCommandQueue(kb_default_context(), kb_default_device(), 0, &status));
  check(status);
  const kb::buffer<cl_uint> values(std::vector<cl_uint>(64, 3), own);
  work::churn(kb::launch(64).on(own), values, 100);
  const kb::event ran = work::churn(kb::launch(64).on(own), values, 100);

  const cl_uint zero = 0;
  cl_event wait = ran.handle(), filled = nullptr;
  check(clEnqueueFillBuffer(own.handle(), values.handle(), &zero, sizeof zero, 0,
                            values.size_bytes(), 1, &wait, &filled));
  check(kb_trace_command("my fill", filled, &wait, 1));
  kb::event::adopt(filled).wait();
}

void spans() {
  {
    kb::trace_span outer("app", "outer");
    outer.note("step", 7);
    outer.note("text", "\"q\" \\ \n é \xff \xed\xa0\x80 \xe2\x82");
    const kb::trace_span inner("app", "inner");
  }
  kb_trace_span *early = kb_begin_trace_span("app", "early");
  kb_trace_span *late = kb_begin_trace_span("app", "late");
  kb_end_trace_span(early);
  kb_end_trace_span(late);
  std::thread(kb_end_trace_span, kb_begin_trace_span("app", "handed over")).join();
}

/// More commands than the trace holds at once, from threads on shared and separate queues.
void threads() {
  work::nothing(kb::launch(1)).wait();
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread)
    threads.emplace_back([thread] {
      const kb::queue queue = thread < 2    ? kb::queue()
                              : thread == 2 ? kb::queue(kb::queue_options::in_order)
                                            : kb::queue(kb::queue_options::out_of_order);
      kb::event previous;
      for (int i = 0; i < 400; ++i) {
        const kb::trace_span span("app", "step");
        previous = work::nothing(kb::launch(1).on(queue).after(previous));
      }
      previous.wait();
    });
}

void by_calls() {
  work::nothing(kb::launch(1)).wait();
  std::printf("%u", kb_is_tracing());
  check(kb_start_trace(file));
  std::printf(" %u\n", kb_is_tracing());
  for (int i = 0; i < 3; ++i)
    work::nothing(kb::launch(1)).wait();
  kb::release_context(kb::default_context());
  work::nothing(kb::launch(1)).wait();
  check(kb_stop_trace());
  work::nothing(kb::launch(1)).wait();
  for (const kb::trace_total &total : kb::get_trace_summary())
    std::printf("%s %s %s %d %d\n", total.category, total.module, total.name, int(total.calls),
                int(total.estimated_calls));
}

void in_flight_at_exit() { work::nothing(kb::launch(1)); }

void held_back() {
  const kb::event gate = kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr));
  const kb::event held = work::nothing(kb::launch(1).after(gate));
  check(kb_stop_trace());
  check(clSetUserEventStatus(gate.handle(), CL_COMPLETE));
  held.wait();
}

void killed() {
  kb::trace_span("app", "before").note("flushed", "yes");
  check(kb_flush_trace());
  std::raise(SIGKILL);
}

void children() {
  kb::trace_span("app", "parent").note("pid", getpid());
  for (const bool execs : {false, true}) {
    if (const pid_t child = fork()) {
      waitpid(child, nullptr, 0);
    } else if (execs) {
      _exit(execl("/proc/self/exe", "child", "spans", nullptr));
    } else {
      kb::trace_span("app", "forked").note("pid", getpid());
      std::exit(0);
    }
  }
}

void full_disk() {
  std::signal(SIGXFSZ, SIG_IGN);
  const rlimit limit = {100'000, 100'000};
  setrlimit(RLIMIT_FSIZE, &limit);
  for (int i = 0; i < 5000; ++i)
    kb::trace_span("app", "step").note("number", i);
}

/// What docs/tracing.md shows.
void pipeline() {
  constexpr std::size_t count = 1 << 21;
  const kb::queue upload = named_queue("upload"), compute = named_queue("compute"),
                  download = named_queue("download");
  std::vector<std::vector<cl_uint>> host(4);
  std::vector<kb::buffer<cl_uint>> device;
  std::vector<kb::event> done;
  for (std::vector<cl_uint> &part : host) {
    {
      const kb::trace_span span("app", "decode");
      part.assign(count, 3);
    }
    const auto &values = device.emplace_back(count);
    const kb::event written = values.write_async(part, upload);
    const kb::event ran = work::churn(kb::launch(count).on(compute).after(written), values, 8);
    done.push_back(values.read_async(part, kb::transfer(download).after(ran)));
  }
  const kb::trace_span span("app", "wait");
  kb::wait(done);
}

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, void (*)()> scenarios = {{"basics", basics},
                                                       {"staged", staged},
                                                       {"own_queue", own_queue},
                                                       {"spans", spans},
                                                       {"threads", threads},
                                                       {"by_calls", by_calls},
                                                       {"in_flight_at_exit", in_flight_at_exit},
                                                       {"held_back", held_back},
                                                       {"killed", killed},
                                                       {"children", children},
                                                       {"full_disk", full_disk},
                                                       {"pipeline", pipeline},
                                                       {"idle", [] { kb_version(); }}};
  try {
    file = argc > 2 ? argv[2] : nullptr;
    scenarios.at(argc > 1 ? argv[1] : "")();
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
