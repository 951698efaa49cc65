// Transfers in the order of queues and events: on each route, and between contexts.
#include "helpers.hpp"

#include <chrono>
#include <thread>

using namespace kernelbind::test;
using Ints = std::vector<int>;

namespace {

/// Makes a short staged transfer take many chunks and threads.
struct SmallChunks {
  explicit SmallChunks(std::size_t bytes = 1000, unsigned threads = 3) {
    kb::set_staging(bytes, threads);
  }
  ~SmallChunks() { kb_set_staging(0, 0); }
};

constexpr std::size_t length = 5000;

kb::transfer each_route() {
  const auto route = GENERATE(kb::route::direct, kb::route::staged);
  return kb::transfer().via(route);
}

/// Gives a command that wrongly ignores its gate the time to run.
void let_commands_run() {
  kb::default_queue().flush();
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

bool is_staged(const kb::event &event) {
  event.wait();
  return kb::detail::info<cl_command_type>(clGetEventInfo, event.handle(), CL_EVENT_COMMAND_TYPE) ==
         CL_COMMAND_USER;
}

} // namespace

TEST_CASE("a staged transfer moves every byte, however it is cut up") {
  const unsigned threads = GENERATE(1, 2, 5);
  const std::size_t size = GENERATE(1, 63, 64, 65, 128, 1000, 4099);
  CAPTURE(threads, size);
  const SmallChunks chunks(64, threads);
  const auto staged = kb::transfer().via(kb::route::staged);
  std::vector<unsigned char> model(size + 10, 0);
  const kb::buffer buffer(model);
  for (std::size_t i = 0; i < size; ++i)
    model[i + 3] = static_cast<unsigned char>(i % 251 + 1);
  buffer.slice(3, size).write({&model[3], size}, staged);
  CHECK(buffer.read() == model);
  CHECK(buffer.read(staged) == model);
}

TEST_CASE("only a large transfer of a discrete GPU is staged unasked") {
  SKIP_UNLESS(platform() != "xrt", "a driver on which the runtime stages transfers");
  const kb::device device = kb::default_device();
  const bool discrete = device.kind() == "gpu" && !device.shares_host_memory();
  const SmallChunks chunks(0, 2);
  const Ints host = counting((runs_in_background() ? 5 << 20 : 1 << 10) + 1);
  const kb::buffer<int> buffer(host);
  CHECK((buffer.read() == host));
  CHECK(is_staged(buffer.write_async(host)) == discrete);
  CHECK(is_staged(buffer.write_async(host, kb::transfer().via(kb::route::staged))));
  CHECK_FALSE(is_staged(buffer.write_async(host, kb::transfer().via(kb::route::direct))));
  CHECK_FALSE(is_staged(buffer.slice(0, 100).write_async({host.data(), 100})));
  CHECK(buffer.write_async(host, kb::queue(kb::queue_options::profiling)).seconds() >= 0);
  const kb::pinned<int> pinned(host.size());
  CHECK_FALSE(is_staged(buffer.read_async(pinned)));
  CHECK(std::equal(host.begin(), host.end(), pinned.begin()));
}

TEST_CASE("asynchronous transfers keep the order of an in-order queue") {
  const SmallChunks chunks;
  const kb::transfer how = each_route().no_event();
  CAPTURE(how.raw().route);
  const kb::buffer<int> buffer(length);
  std::vector<Ints> sent(8), received(8, Ints(length));
  for (int i = 0; i < 8; ++i) {
    sent[i] = counting(length, i);
    CHECK_FALSE(buffer.write_async(sent[i], how));
    buffer.slice(length - 1, 1).fill(-i);
    buffer.read_async(received[i], how);
  }
  kb::finish();
  for (int i = 0; i < 8; ++i) {
    sent[i].back() = -i;
    CHECK((received[i] == sent[i]));
  }
}

TEST_CASE("a transfer returns at once, and waits for events of any context") {
  SKIP_UNLESS(runs_in_background(), "a driver that works in the background");
  const SmallChunks chunks;
  const OwnContext other;
  kb::transfer how = each_route();
  CAPTURE(how.raw().route);
  Ints sent(length, 1), received(length, 0);
  Gate gate(GENERATE(false, true) ? other.context : kb::default_context());
  kb::event written, read, nothing;
  {
    const kb::buffer<int> buffer(length);
    written = buffer.write_async(sent, kb::transfer(how).after(gate));
    read = buffer.read_async(received, how);
    nothing = buffer.slice(0, 0).fill(0, kb::transfer().after(gate));
  }
  let_commands_run();
  CHECK_FALSE((written.done() || read.done() || nothing.done()));
  // A copy between contexts relies on a write that is held back not taking its data early.
  std::iota(sent.begin(), sent.end(), 0);
  gate.open();
  kb::wait(read, nothing);
  CHECK(written.done());
  CHECK((received == counting(length)));
}

TEST_CASE("on an out-of-order queue a transfer waits for its events alone") {
  SKIP_UNLESS(runs_in_background() &&
                  (kb::default_device().info<cl_bitfield>(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) &
                   CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
              "out-of-order queues");
  const SmallChunks chunks;
  const kb::queue queue(kb::queue_options::out_of_order);
  const kb::transfer how = each_route().on(queue);
  CAPTURE(how.raw().route);
  const Ints first = counting(length), second = counting(length, 7);
  const kb::buffer<int> held(length), free(length);
  Gate gate;
  const kb::event late = held.write_async(first, kb::transfer(how).after(gate));
  // A driver may keep the order anyway, and a GPU's cannot be assumed not to.
  if (kb::default_device().kind() == "gpu")
    gate.open();
  const kb::event early = free.write_async(second, how);
  CHECK((free.read(kb::transfer(how).after(early)) == second));
  gate.open();
  CHECK((held.read(kb::transfer(how).after(late)) == first));
}

TEST_CASE("a staged transfer fails with what it waited for, and touches nothing") {
  SKIP_UNLESS(runs_in_background(), "a driver that works in the background");
  const OwnContext own;
  const kb::buffer<int> buffer(Ints(length, 1), own.queue);
  Ints host(length, 0);
  Gate gate(own.context);
  const kb::event read = buffer.read_async(host, kb::transfer().via(kb::route::staged).after(gate));
  gate.open(CL_OUT_OF_RESOURCES);
  CHECK_ERROR(read.wait(), "failed");
  CHECK((host == Ints(length, 0)));
}

TEST_CASE("threads share the stages of a device") {
  SKIP_UNLESS(runs_in_background(), "a driver that threads may share");
  const SmallChunks chunks;
  std::vector<Ints> results(4, Ints(length));
  std::vector<std::thread> threads;
  for (int id = 0; id < 4; ++id)
    threads.emplace_back([id, &results] {
      const auto staged = kb::transfer().via(kb::route::staged);
      const kb::buffer<int> buffer(length, kb::queue(kb::queue_options::in_order));
      results[id] = counting(length, id);
      for (int round = 0; round < 5; ++round) {
        buffer.write_async(results[id], staged);
        buffer.slice(round, 1).fill(id);
        buffer.read(results[id], staged);
      }
    });
  for (std::thread &thread : threads)
    thread.join();
  for (int id = 0; id < 4; ++id) {
    Ints expected = counting(length, id);
    std::fill_n(expected.begin(), 5, id);
    CHECK((results[id] == expected));
  }
}

TEST_CASE("a copy takes its place in the queues of both sides") {
  SKIP_UNLESS(runs_in_background(), "a driver that works in the background");
  const OwnContext other;
  const kb::queue second =
      GENERATE(false, true) ? other.queue : kb::queue(kb::queue_options::in_order);
  const bool hold_source = GENERATE(false, true);
  const auto from = kb::buffer<int>::filled(length, 0);
  const auto to = kb::buffer<int>::filled(length, 0, second);
  Gate gate(hold_source ? kb::default_context() : second.context());
  from.fill(1, hold_source ? kb::transfer().after(gate) : kb::transfer());
  to.fill(2, hold_source ? kb::transfer() : kb::transfer().after(gate));
  const kb::event copied = from.copy_to(to);
  from.fill(3);
  let_commands_run();
  CHECK_FALSE(copied.done());
  gate.open();
  CHECK((to.read() == Ints(length, 1)));
  CHECK((from.read() == Ints(length, 3)));
}

TEST_CASE("data is copied between the contexts of any two devices", "[contexts]") {
  const SmallChunks chunks;
  const kb::transfer how = each_route();
  CAPTURE(how.raw().route);
  const Ints values = counting(length);
  for (const kb::device &device : kb::devices()) {
    CAPTURE(device.platform_name());
    const OwnContext other(device);
    const kb::buffer<int> here(length), there(length, other.queue), back(length);
    here.write_async(values);
    here.copy_to(there, how);
    there.copy_to(back, how);
    CHECK((back.read() == values));

    here.rect(kb::region(2, 2).at(1, 1).in(10, 10)).copy_to(there.rect(kb::region(2, 2).in(3, 2)));
    CHECK(there.slice(0, 6).read() == Ints{11, 12, 2, 21, 22, 5});

    here.fill(4);
    here.copy_to(there, kb::transfer(how).on(kb::default_queue()).blocking());
    CHECK((there.read() == Ints(length, 4)));
    CHECK_ERROR(there.read(kb::default_queue()), "the buffer is of another context than the queue");
  }
}
