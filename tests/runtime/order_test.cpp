// What KERNELBIND_DEBUG refuses of the order of commands, and what it must let through.
#include "fixture.hpp"
#include "ordered.kb.h"
#include "pictures.kb.h"

#include <functional>
#include <future>
#include <thread>

using namespace kernelbind::test;

namespace {

constexpr size_t items = 1024, bytes = items * sizeof(cl_int), half_bytes = bytes / 2;
constexpr cl_command_queue_properties unordered = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

bool can_be_probed() { return platform() != "oclgrind"; }

/// NVIDIA's driver holds other commands back while a kernel runs.
bool overlaps_kernels() {
  constexpr cl_uint nvidia = 0x10de;
  return can_be_probed() && device_info<cl_uint>(CL_DEVICE_VENDOR_ID) != nvidia;
}

/// Holds a queue back by calls that the runtime does not see, so its commands just seem slow.
class Delay {
public:
  explicit Delay(cl_command_queue queue, std::chrono::milliseconds time = std::chrono::minutes(1))
      : gate_(clCreateUserEvent(kb_default_context(), nullptr)) {
    REQUIRE_OK(clEnqueueBarrierWithWaitList(queue, 1, gate_.address(), nullptr));
    opener_ = std::thread([this, time, ended = end_.get_future()] {
      ended.wait_for(time);
      clSetUserEventStatus(gate_, CL_COMPLETE);
    });
  }
  ~Delay() {
    end_.set_value();
    opener_.join();
  }

private:
  Event gate_;
  std::promise<void> end_;
  std::thread opener_;
};

Memory part_of(cl_mem whole, size_t offset, size_t size) {
  Memory part;
  REQUIRE_OK(kb_create_sub_buffer(whole, offset, size, part.address()));
  return part;
}

kb_transfer on(cl_command_queue queue, bool blocking = false) {
  kb_transfer how{};
  how.queue = queue;
  how.blocking = blocking;
  return how;
}

template <class How>
How after(How how, Event &event) {
  how.wait = event.address();
  how.wait_count = 1;
  return how;
}

template <class How>
How giving(How how, Event &event) {
  how.event = event.address();
  return how;
}

struct TwoQueues {
  TwoQueues() {
    // A first launch takes long, and some drivers then wait for the device.
    for (cl_command_queue queue : {+first, +second}) {
      REQUIRE_OK(fill(over(items, queue), shared));
      REQUIRE_OK(copy(over(items, queue), shared, other));
      REQUIRE_OK(kb_finish(queue));
    }
  }
  ~TwoQueues() { finish(); }

  void finish() const {
    for (cl_command_queue queue : {+first, +second, +third})
      kb_finish(queue);
  }

  static cl_int fill(const kb_launch &how, cl_mem out, cl_int value = 7) {
    return ordered_fill(&how, out, value);
  }
  static cl_int copy(const kb_launch &how, cl_mem in, cl_mem out) {
    return ordered_copy(&how, in, out);
  }
  cl_int get(const kb_transfer &how, cl_mem from, size_t offset = 0, size_t size = bytes) {
    return kb_read_buffer(&how, from, offset, size, host.data());
  }
  cl_int put(const kb_transfer &how, cl_mem to, size_t offset = 0, size_t size = bytes) const {
    return kb_write_buffer(&how, to, offset, size, nines.data());
  }

  using Step = std::function<cl_int()>;

  /// The status of `use`, which comes while `write` is unfinished on the first queue. A busy
  /// machine may be too late for that, so a use that passes is tried again with more time.
  cl_int race(const Step &write, const Step &use) const {
    for (const int time : {20, 80, 300, 700, 700}) {
      finish();
      const Delay delay(first, std::chrono::milliseconds(time));
      REQUIRE_OK(write());
      if (const cl_int status = use())
        return status;
    }
    return CL_SUCCESS;
  }

  /// `use` passes, with `write` unfinished for a while.
  void passes(const Step &write, const Step &use) const {
    {
      const Delay delay(first, std::chrono::milliseconds(20));
      REQUIRE_OK(write());
      REQUIRE_OK(use());
    }
    finish();
  }

  Variable variable{"KERNELBIND_DEBUG", "1"};
  Queue first = new_queue(), second = new_queue(), third = new_queue();
  Memory shared = buffer(Ints(items)), other = buffer(Ints(items));
  Ints host = Ints(items), nines = Ints(items, 9);
  Step fill_first = [this] { return fill(over(items, first), shared); };
  Step copy_second = [this] { return copy(over(items, second), shared, other); };
};

} // namespace

TEST_CASE_METHOD(TwoQueues, "one buffer is refused for two restrict parameters", "[order]") {
  const kb_launch how = over(items / 2, first);
  const Memory low = part_of(shared, 0, half_bytes), high = part_of(shared, half_bytes, half_bytes);
  CHECK(spy::growth(spy::launches, [&] {
          CHECK_FAILS(ordered_add(&how, shared, other, shared), CL_MEM_COPY_OVERLAP,
                      "kernel 'add' (ordered.cl:",
                      "argument 2 'out' (Unshared restrict) may be "
                      "written, and is the same buffer as argument 0 'a'",
                      "both are restrict");
          CHECK_FAILS(ordered_add(&how, other, high, shared), CL_MEM_COPY_OVERLAP,
                      "overlaps argument 1 'b'");
        }) == 0);

  // Parts that only touch, a buffer that is only read, and plain pointers.
  REQUIRE_OK(ordered_add(&how, low, low, high));
  CHECK(read(shared, items, first).back() == 14);
  REQUIRE_OK(copy(how, shared, shared));
  kb_launch unchecked = how;
  unchecked.flags = KB_LAUNCH_UNCHECKED;
  REQUIRE_OK(ordered_add(&unchecked, shared, other, shared));
}

TEST_CASE_METHOD(TwoQueues, "a launch on a mapped buffer is refused", "[order]") {
  SKIP_UNLESS(can_be_probed(), "a driver that runs commands by itself");
  const kb_launch how = over(items / 2, first);
  const kb_transfer blocking = on(first, true), queued = on(first);
  void *data = nullptr;

  SECTION("for writing") {
    REQUIRE_OK(kb_map_buffer(&queued, shared, 8, 4, CL_MAP_WRITE, &data));
    CHECK(spy::growth(spy::launches, [&] {
            CHECK_FAILS(copy(how, shared, other), CL_INVALID_OPERATION, "kernel 'copy'",
                        "argument 0 'in' (global const int *) is mapped for writing: unmap it");
            CHECK_FAILS(copy_second(), CL_INVALID_OPERATION, "is mapped for writing");
          }) == 0);
    REQUIRE_OK(kb_unmap_buffer(&queued, shared, data));
  }
  SECTION("for reading") {
    REQUIRE_OK(kb_map_buffer(&blocking, shared, 0, bytes, CL_MAP_READ, &data));
    REQUIRE_OK(copy(how, shared, other));
    CHECK_FAILS(fill(how, shared), CL_INVALID_OPERATION,
                "'out' (global int *) is mapped, and the kernel may write it");
    REQUIRE_OK(kb_unmap_buffer(&queued, shared, data));
  }
  SECTION("in a part") {
    const Memory low = part_of(shared, 0, half_bytes);
    const Memory high = part_of(shared, half_bytes, half_bytes);
    REQUIRE_OK(kb_map_buffer(&blocking, high, 0, 4, CL_MAP_WRITE, &data));
    REQUIRE_OK(fill(how, low));
    CHECK_FAILS(copy(how, high, other), CL_INVALID_OPERATION, "is mapped");
    CHECK_FAILS(copy(how, shared, other), CL_INVALID_OPERATION, "is mapped");
    REQUIRE_OK(kb_unmap_buffer(&queued, high, data));
  }
  SECTION("by the user's own call") {
    data = clEnqueueMapBuffer(first, shared, CL_TRUE, CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr,
                              nullptr);
    CHECK_FAILS(fill(how, shared), CL_INVALID_OPERATION, "is mapped");
    REQUIRE_OK(clEnqueueUnmapMemObject(first, shared, data, 0, nullptr, nullptr));
  }
  SECTION("but not once the user's own unmap is ahead of it") {
    for (int round = 0; round < 50; ++round) {
      REQUIRE_OK(kb_map_buffer(&blocking, shared, 0, bytes, CL_MAP_WRITE, &data));
      const Delay delay(first, std::chrono::milliseconds(round == 0 ? 20 : 0));
      REQUIRE_OK(clEnqueueUnmapMemObject(first, shared, data, 0, nullptr, nullptr));
      REQUIRE_OK(fill(how, shared));
    }
  }
  SECTION("nor while the driver still counts a mapping that has ended") {
    spy::stale_map_counts = 2; // before the probe, and after it
    REQUIRE_OK(fill(how, shared));
    CHECK(spy::stale_map_counts == 0);
  }
  SECTION("nor if it waits for the host") {
    Event gate(clCreateUserEvent(kb_default_context(), nullptr));
    const kb_transfer elsewhere = on(second, true);
    REQUIRE_OK(kb_map_buffer(&elsewhere, shared, 0, bytes, CL_MAP_WRITE, &data));
    const cl_int status = fill(after(how, gate), shared);
    REQUIRE_OK(kb_unmap_buffer(&elsewhere, shared, data));
    clSetUserEventStatus(gate, CL_COMPLETE);
    REQUIRE_OK(status);
  }
  REQUIRE_OK(fill(how, shared, 3));
  CHECK(read(shared, 1, first) == Ints{3});
}

TEST_CASE_METHOD(TwoQueues, "a use of memory that another queue is writing is refused", "[order]") {
  SKIP_UNLESS(can_be_probed(), "a driver that runs commands by itself");
  const kb_transfer on_first = on(first), on_second = on(second);
  const auto refused = [&](const Step &write, const Step &use, const char *text) {
    CHECK_FAILS(race(write, use), CL_INVALID_OPERATION, text, "with no event between");
  };

  const Step counted_copy = [&] {
    cl_int status = CL_SUCCESS;
    const int launches = spy::growth(spy::launches, [&] { status = copy_second(); });
    CHECK(launches == (status ? 0 : 1));
    return status;
  };
  refused(fill_first, counted_copy,
          "kernel 'copy' (ordered.cl:5): kernel 'fill' (ordered.cl:3) may still be writing "
          "argument 0 'in' (global const int *) on another queue");
  refused(fill_first, [&] { return fill(over(items, second), shared); }, "argument 0 'out'");
  refused(
      fill_first, [&] { return get(on(second, true), shared); },
      "kb_read_buffer: kernel 'fill' (ordered.cl:3) may still be writing the buffer");
  refused(
      fill_first, [&] { return kb_copy_buffer(&on_second, shared, 0, other, 0, bytes); },
      "writing the source");
  refused([&] { return put(on_first, shared); }, copy_second, "a write may still be");
  refused([&] { return kb_copy_buffer(&on_first, other, 0, shared, 0, bytes); }, copy_second,
          "a copy may still be");
  refused([&] { return kb_fill_buffer(&on_first, shared, 0, 12, nines.data(), 4); },
          [&] { return get(on_second, shared, 8, 8); }, "a fill may still be");

  kb_transfer staged = on_first;
  staged.route = KB_ROUTE_STAGED;
  refused([&] { return put(staged, shared); }, copy_second, "a write may still be");

  const Memory high = part_of(shared, half_bytes, half_bytes);
  refused([&] { return fill(over(1, first), high); }, copy_second, "kernel 'fill'");

  // An event from before the write does not help.
  finish();
  Event early;
  REQUIRE_OK(fill(giving(over(items, first), early), other));
  refused(fill_first, [&] { return get(after(on_second, early), shared); }, "kernel 'fill'");
}

TEST_CASE_METHOD(TwoQueues, "a kernel that keeps the whole device busy is seen too", "[order]") {
  SKIP_UNLESS(overlaps_kernels(), "a driver that starts a command beside a running kernel");
  const kb_launch how = over(items, first);
  cl_int status = CL_SUCCESS;
  for (int rounds = 1 << 12; rounds <= 1 << 22 && status == CL_SUCCESS; rounds *= 4) {
    finish();
    REQUIRE_OK(ordered_slow(&how, shared, rounds));
    status = copy_second();
  }
  CHECK_FAILS(status, CL_INVALID_OPERATION, "kernel 'slow'");
}

TEST_CASE_METHOD(TwoQueues, "rectangles and images meet only where they overlap", "[order]") {
  SKIP_UNLESS(can_be_probed(), "a driver that runs commands by itself");
  const kb_transfer on_first = on(first), on_second = on(second);
  const auto columns = [](size_t x, size_t y) {
    kb_region region{};
    region.size = kb_range2(2, 4);
    region.origin = kb_range2(x, y);
    region.grid = kb_range2(32, 32);
    return region;
  };
  const kb_region written = columns(4, 0), beside = columns(6, 0), across = columns(5, 3);
  const Step write = [&] {
    return kb_write_rect(&on_first, shared, &written, 4, nines.data(), 32, nullptr);
  };
  const auto reading = [&](const kb_region &region) {
    return [&] { return kb_read_rect(&on_second, shared, &region, 4, host.data(), 32, nullptr); };
  };
  passes(write, reading(beside));
  CHECK_FAILS(race(write, reading(across)), CL_INVALID_OPERATION, "a write may still be");

  SKIP_UNLESS(device_info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT), "images");
  Memory image;
  REQUIRE_OK(kb_create_image(first, 0, CL_MEM_OBJECT_IMAGE2D, {CL_RGBA, CL_SIGNED_INT32},
                             kb_range2(4, 2), nullptr, 0, image.address()));
  const kb_launch how = over(4, first);
  REQUIRE_OK(pictures_paint(&how, image, 1));
  CHECK_FAILS(race([&] { return pictures_paint(&how, image, 1); },
                   [&] { return kb_read_image(&on_second, image, nullptr, host.data(), 128); }),
              CL_INVALID_OPERATION, "kernel 'paint'", "writing the image");
}

TEST_CASE_METHOD(TwoQueues, "a chain of events clears a use without a wait", "[order]") {
  SKIP_UNLESS(can_be_probed(), "a driver that runs commands by itself");
  const Memory spare = buffer(Ints(items));
  Event link, last;
  {
    const Delay delay(first);
    REQUIRE_OK(fill(over(items, first), shared, 5));
    REQUIRE_OK(fill(giving(over(items, first), link), spare));
    REQUIRE_OK(fill(after(over(1, third), link), spare));
    // A marker.
    REQUIRE_OK(get(giving(on(third), last), nullptr, 0, 0));
    CHECK(spy::growth(spy::markers, [&] {
            REQUIRE_OK(fill(after(over(items, second), last), other));
            REQUIRE_OK(copy_second());
          }) == 0);
  }
  CHECK(read(other, items, second) == Ints(items, 5));
}

TEST_CASE_METHOD(TwoQueues, "an order made by the user's own calls is respected", "[order]") {
  const auto ordered_by = [&](const std::function<void()> &order) {
    cl_int value = 0;
    const Step write = [&] { return fill(over(items, first), shared, ++value); };
    const Step use = [&] {
      order();
      return copy_second();
    };
    if (can_be_probed())
      passes(write, use);
    // At full speed, where a status that a driver reports late would show.
    for (int round = 0; round < 50; ++round) {
      REQUIRE_OK(write());
      REQUIRE_OK(use());
      REQUIRE(read(other, 1, second) == Ints{value});
    }
  };
  const auto mark_first = [&] {
    Event marker;
    REQUIRE_OK(clEnqueueMarkerWithWaitList(first, 0, nullptr, marker.address()));
    REQUIRE_OK(clFlush(first));
    return marker;
  };

  ordered_by([&] { REQUIRE_OK(clFinish(first)); });
  ordered_by([&] { read(shared, 1, first); });
  ordered_by([&] { REQUIRE_OK(clWaitForEvents(1, mark_first().address())); });
  ordered_by([&] {
    REQUIRE_OK(clEnqueueBarrierWithWaitList(second, 1, mark_first().address(), nullptr));
  });
}

TEST_CASE_METHOD(TwoQueues, "a use may follow from the write's callback", "[order]") {
  SKIP_UNLESS(platform() != "intel-board", "a driver whose callbacks are safe");
  SKIP_UNLESS(!is_wine(), "callbacks");
  SKIP_UNLESS(can_be_probed(), "a driver that runs commands by itself");
  struct Handover {
    std::promise<void> written, used;
  };
  for (int round = 0; round < 5; ++round) {
    const auto handover = std::make_shared<Handover>();
    const auto tell = [](cl_event, cl_int, void *data) {
      const std::unique_ptr<std::shared_ptr<Handover>> held(
          static_cast<std::shared_ptr<Handover> *>(data));
      (*held)->written.set_value();
      (*held)->used.get_future().wait_for(std::chrono::milliseconds(20));
    };
    Event done;
    {
      const Delay delay(first);
      REQUIRE_OK(fill(giving(over(items, first), done), shared));
      REQUIRE_OK(clSetEventCallback(done, CL_COMPLETE, tell, new std::shared_ptr(handover)));
    }
    REQUIRE_OK(clFlush(first));
    handover->written.get_future().wait();
    REQUIRE_OK(copy_second());
    handover->used.set_value();
    finish();
  }
}

TEST_CASE_METHOD(TwoQueues, "a user event holds a write back, but orders nothing", "[order]") {
  SKIP_UNLESS(can_be_probed(), "a driver that runs commands by itself");
  Event gate(clCreateUserEvent(kb_default_context(), nullptr)), written;
  REQUIRE_OK(fill(after(over(1, first), gate), other));
  REQUIRE_OK(fill(giving(over(items, first), written), shared, 5));
  const Memory result = buffer(Ints(items));
  CHECK_FAILS(copy(over(items, second), shared, result), CL_INVALID_OPERATION, "kernel 'fill'",
              "no event between");
  CHECK(copy(after(over(items, second), written), shared, result) == CL_SUCCESS);
  clSetUserEventStatus(gate, CL_COMPLETE);
  CHECK(read(result, items, second) == Ints(items, 5));
}

TEST_CASE_METHOD(TwoQueues, "a write that waits for the host may come second", "[order]") {
  SKIP_UNLESS(can_be_probed(), "a driver that runs commands by itself");
  SECTION("behind a user event") {
    Event gate(clCreateUserEvent(kb_default_context(), nullptr));
    REQUIRE_OK(fill(after(over(1, first), gate), other));
    REQUIRE_OK(fill(over(items, first), shared, 5));
    CHECK(spy::growth(spy::markers, [&] { CHECK(get(on(second, true), shared) == 0); }) == 0);
    clSetUserEventStatus(gate, CL_COMPLETE);
  }
  SECTION("behind a barrier that the runtime does not see") {
    const Delay delay(first);
    REQUIRE_OK(fill(over(items, first), shared, 5));
    REQUIRE_OK(get(on(second, true), shared));
    CHECK(spy::growth(spy::markers, [&] { REQUIRE_OK(get(on(second, true), shared)); }) == 0);
  }
  CHECK(host == Ints(items, 7));
  CHECK(read(shared, 1, first) == Ints{5});
}

TEST_CASE_METHOD(TwoQueues, "commands that cannot harm each other may overlap", "[order]") {
  SKIP_UNLESS(can_be_probed(), "a driver that runs commands by itself");
  const Memory low = part_of(shared, 0, half_bytes), high = part_of(shared, half_bytes, half_bytes);
  const Memory spare = buffer(Ints(items));
  passes([&] { return copy(over(items, first), shared, spare); }, copy_second);
  passes([&] { return fill(over(1, first), low); }, [&] { return fill(over(1, second), high); });
  passes([&] { return put(on(first), shared, 0, 8); },
         [&] { return put(on(second), shared, 8, 8); });
  // A halo arrives while a kernel works on the rest.
  passes([&] { return put(on(first), shared, half_bytes, 8); },
         [&] { return copy(over(1, second), shared, other); });
  kb_launch unchecked = over(1, first);
  unchecked.offset = kb_range1(1);
  unchecked.flags = KB_LAUNCH_UNCHECKED;
  passes([&] { return fill(unchecked, shared); }, [&] { return fill(over(1, second), shared); });
  // Drivers give a new buffer the handle of one that was just released.
  passes([&] { return fill(over(1, first), buffer(Ints(items))); },
         [&] { return fill(over(1, second), buffer(Ints(items))); });
}

TEST_CASE_METHOD(TwoQueues, "an out-of-order queue orders only by events", "[order]") {
  SKIP_UNLESS(overlaps_kernels() &&
                  device_info<cl_bitfield>(CL_DEVICE_QUEUE_PROPERTIES) & unordered,
              "out-of-order queues whose commands overlap");
  const Queue queue = new_queue(unordered);
  const Step write = [&] {
    kb_finish(queue);
    Event held;
    REQUIRE_OK(clEnqueueMarkerWithWaitList(first, 0, nullptr, held.address()));
    return fill(after(over(items, queue), held), shared);
  };
  CHECK_FAILS(race(write, [&] { return get(on(queue), shared); }), CL_INVALID_OPERATION,
              "kernel 'fill'", "on this out-of-order queue");
  passes(write, [&] {
    REQUIRE_OK(clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr));
    return get(on(queue), shared);
  });
  REQUIRE_OK(kb_finish(queue));
  CHECK(host == Ints(items, 7));
}

TEST_CASE("without KERNELBIND_DEBUG, nothing of this is checked", "[order]") {
  const Variable variable("KERNELBIND_DEBUG", "0");
  const Queue queue = new_queue();
  const Memory shared = buffer(Ints{1});
  const kb_launch how = over(1, queue);
  REQUIRE_OK(ordered_add(&how, shared, shared, shared));
  REQUIRE_OK(kb_finish(queue));
}
