// Devices, queues, events, launches, shared virtual memory and pipes.
#include "helpers.hpp"

#include <array>
#include <map>

using namespace kernelbind::test;
using Ints = std::vector<int>;

namespace {

cl_uint references(const kb::event &event) {
  return kb::detail::info<cl_uint>(clGetEventInfo, event.handle(), CL_EVENT_REFERENCE_COUNT);
}

} // namespace

TEST_CASE("devices, contexts and queues know one another") {
  const kb::device device = kb::default_device();
  const std::vector<kb::device> all = kb::devices();
  CHECK(std::count(all.begin(), all.end(), device) == 1);
  CHECK(kb::find_device("0") == all.at(0));
  CHECK_ERROR(kb::find_device("no such device"), device.name());
  CHECK_FALSE(device.has_extension("cl_khr"));

  const OwnContext own;
  CHECK(own.context.devices() == std::vector{device});
  CHECK(own.queue.context() == own.context);
  CHECK(own.queue.has(kb::queue_options::in_order));
  CHECK(kb::queue(device, kb::queue_options::profiling).has(kb::queue_options::profiling));
  CHECK(kb::queue(device).context() == kb::default_context());

  kb::set_default_queue(own.queue);
  CHECK(kb::default_context() == own.context);
  kb::set_default_queue({});
  CHECK(kb::default_context() != own.context);
}

TEST_CASE("an event can be waited for, polled and timed") {
  const kb::queue timed(kb::queue_options::profiling);
  const kb::event filled = kb::buffer<int>(1000, timed).fill(1);
  while (!filled.done()) {
  }
  const kb::event_times times = filled.times();
  CHECK(times.started <= times.ended);
  CHECK(times.ended > 0);
  CHECK(kb::event().done());
  CHECK_ERROR(kb::event().seconds(), "an empty event has no times");

  Gate gate;
  gate.open(CL_OUT_OF_RESOURCES);
  CHECK_ERROR(kb::wait(filled, gate), "CL_OUT_OF_RESOURCES");
  CHECK_ERROR(kb::borrow<kb::event>(gate).done(), "CL_OUT_OF_RESOURCES");
}

TEST_CASE("a launch describes itself in C, and holds its events") {
  const kb::queue queue(kb::queue_options::in_order);
  const Gate gate;
  const auto event = kb::borrow<kb::event>(gate);
  const cl_uint before = references(event);
  const cl_uint count = GENERATE(1, 4, 5, 9, 40);
  {
    const kb::launch original = kb::launch(8, 6).local(4, 2).offset(1, 0).on(queue).after(
        std::vector(count, event.handle()), kb::event());
    kb::launch copy;
    copy = original;
    const kb_launch raw = copy.blocking().raw();
    CHECK((raw.global.dimensions == 2 && raw.global.size[1] == 6 && raw.local.size[0] == 4));
    CHECK((raw.offset.size[0] == 1 && raw.queue == queue.handle() && raw.blocking && !raw.event));
    REQUIRE(raw.wait_count == count);
    CHECK(cl_uint(std::count(raw.wait, raw.wait + count, event.handle())) == count);
    CHECK(references(event) == before + 2 * count);
    CHECK((original.wants_event() && !copy.no_event().wants_event()));
  }
  CHECK(references(event) == before);
  CHECK_ERROR(kb::launch(4, -2), "cannot be negative, but is -2");
}

TEST_CASE("shared virtual memory has a buffer's transfers") {
  const auto kind = GENERATE(kb::svm_kind::coarse, kb::svm_kind::fine);
  if (!available(kb::default_device().supports_svm(kind),
                 kind == kb::svm_kind::fine ? "fine-grained SVM" : "shared virtual memory")) {
    CHECK_ERROR(kb::svm<int>(4, kind), "' has no ");
    return;
  }
  const kb::svm<int> memory(4, kind);
  memory.fill(5);
  memory.map()[1] = 6;
  PlainKernel("kernel void test(global int *x) { x[get_global_id(0)] *= 2; }").run(4, memory);
  CHECK(memory.read() == Ints{10, 12, 10, 10});
  memory.write(Ints{1, 2, 3, 4});
  CHECK(memory.map<kb::map_mode::read>()[3] == 4);
  CHECK(kb::launch(1).indirect(memory, memory.ptr() + 1).raw().indirect_count == 2);
  CHECK_ERROR(memory.write(Ints(5)), "has 5 elements, but the transfer has 4");
  CHECK(kb_copy_svm(nullptr, memory.data(), memory.data() + 1, 8) == CL_MEM_COPY_OVERLAP);

  using Point = std::array<int, 3>;
  const kb::svm<Point> points(200'000, kind);
  points.fill({1, 2, 3});
  CHECK((points.read() == std::vector(points.size(), Point{1, 2, 3})));

  const kb::svm<int> none(0, kind);
  none.fill(1).wait();
  CHECK((none.read().empty() && none.map().empty()));
}

TEST_CASE("a pipe carries packets from kernel to kernel") {
  const std::string refusal = error_of([] { kb::pipe<int>(1); });
  if (!available(refusal == "nothing was thrown", "pipes")) {
    CHECK_THAT(refusal, contains("' has no pipes"));
    CHECK(platform() != "intel-cpu");
    return;
  }
  const kb::pipe<int> pipe(8);
  CHECK(kb::borrow<kb::pipe<int>>(pipe.handle()).capacity() == 8);
  CHECK(kb::pipe<int>(pipe).identity() == pipe.identity());
  CHECK(kb::arg::named<kb::arg::pipe<int>>(pipe).raw().identity == pipe.identity());
  const kb::buffer<int> out(1);
  PlainKernel("kernel void test(write_only pipe int p) { int v = 42; write_pipe(p, &v); }",
              "-cl-std=CL2.0")
      .run(1, pipe);
  PlainKernel("kernel void test(read_only pipe int p, global int *x) { read_pipe(p, x); }",
              "-cl-std=CL2.0")
      .run(1, pipe, out);
  CHECK(out.read() == Ints{42});
  CHECK_ERROR(kb::borrow<kb::pipe<double>>(pipe.handle()), "packets of 4 bytes for a type of 8");
  CHECK_ERROR(kb::pipe<int>(0), "capacity is 0");
}

TEST_CASE("transfers are traced") {
  kb::start_trace();
  REQUIRE(kb::is_tracing());
  {
    const kb::buffer<int> buffer(10, kb::queue(kb::queue_options::in_order));
    buffer.fill(1);
    buffer.write(Ints(10));
    buffer.slice(0, 5).read();
    buffer.read(kb::transfer().via(kb::route::staged));
  }
  kb::stop_trace();
  std::map<std::string, std::uint64_t> bytes;
  for (const kb::trace_total &total : kb::get_trace_summary())
    bytes[total.name] = total.bytes;
  CHECK(bytes == decltype(bytes){{"fill", 40}, {"write", 40}, {"read", 60}});
}

TEST_CASE("the cache is turned off and on") {
  const std::string folder = kb::cache_dir();
  kb::set_cache_dir("");
  CHECK(kb::cache_dir().empty());
  CHECK(kb::get_cache_info().max_bytes == 0);
  kb::set_cache_dir(nullptr);
  CHECK(kb::cache_dir() == folder);
}
