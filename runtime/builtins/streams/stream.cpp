// The stream entries. A launch maps its buffer, and the unmapping waits until the stream's own
// thread has moved the bytes.
#include "builtins/common/kernel_objects.hpp"
#include "builtins/common/worker.hpp"
#include "builtins/entry/implementation.hpp"
#include "os/file.hpp"

#include <kernelbind/memory.h>

namespace kernelbind::builtins {
namespace {

/// As kb_stream_callback.
using Move = std::function<ptrdiff_t(void *data, size_t size)>;

class Stream {
public:
  Stream(Move move, bool is_input, bool pads, cl_command_queue queue)
      : move_(std::move(move)), is_input_(is_input), pads_(pads), queue_(retain(queue)) {}

  void enqueue(const kb_launch &how, cl_mem buffer, size_t size, const Device &device) {
    report_failure();
    cl_event event = nullptr;
    kb_transfer transfer{};
    transfer.queue = how.queue;
    transfer.wait = how.wait;
    transfer.wait_count = how.wait_count;
    transfer.event = &event;
    transfer.blocking = device.driver.is_simulator;
    Call call{new_user_event(device), new_user_event(device), {}, {}, nullptr, size};
    for (cl_event awaited : std::span(how.wait, how.wait_count))
      call.ready.push_back(retain(awaited));

    std::unique_lock in_order(enqueue_mutex_);
    check(kb_map_buffer(&transfer, buffer, 0, size,
                        is_input_ ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ, &call.data));
    call.ready.emplace_back(event);
    cl_int outcome = CL_COMPLETE;
    if (device.driver.is_simulator)
      worker_.post([&] { outcome = serve(call); }).get();

    cl_event moved = call.moved.get();
    transfer.wait = &moved;
    transfer.wait_count = 1;
    check(kb_unmap_buffer(&transfer, buffer, call.data));
    call.unmapped = Ref<cl_event>(event);
    if (device.driver.is_simulator)
      clSetUserEventStatus(call.done.get(), outcome);
    else
      worker_.post([this, call] {
        const cl_int status = serve(call);
        clSetUserEventStatus(call.done.get(), wait_for(call.unmapped) ? status : failed);
      });
    in_order.unlock();

    check(kb_flush(how.queue));
    if (how.blocking && !wait_for(call.done))
      report_failure();
    finish_launch(how, call.done);
  }

  void finish() {
    worker_.post([] {}).get();
  }

  void report_failure() {
    const std::lock_guard lock(mutex_);
    if (state_.failed)
      fail(CL_OUT_OF_RESOURCES, "its stream failed: ", failure_);
  }

  kb_stream_state state() {
    const std::lock_guard lock(mutex_);
    return state_;
  }

private:
  static constexpr cl_int failed = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

  /// The unmapping waits for `moved`, which never fails, or the buffer would stay mapped. The user
  /// gets `done`, which can fail.
  struct Call {
    Ref<cl_event> moved, done, unmapped;
    std::vector<Ref<cl_event>> ready;
    void *data;
    size_t size;
  };

  static Ref<cl_event> new_user_event(const Device &device) {
    return create("clCreateUserEvent", clCreateUserEvent, device.context.get());
  }

  /// Not by kb_wait(), which would take a checked kernel's report from the user's own wait.
  static bool wait_for(const Ref<cl_event> &event) {
    cl_event handle = event.get();
    cl_int status = failed;
    clWaitForEvents(1, &handle);
    clGetEventInfo(handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status == CL_COMPLETE;
  }

  cl_int serve(const Call &call) {
    bool is_ready = true;
    for (const Ref<cl_event> &event : call.ready)
      is_ready = wait_for(event) && is_ready;
    const bool succeeded = is_ready && transfer(static_cast<char *>(call.data), call.size);
    clSetUserEventStatus(call.moved.get(), CL_COMPLETE);
    return succeeded ? CL_COMPLETE : failed;
  }

  bool transfer(char *data, size_t size) {
    const kb_stream_state before = state();
    size_t done = 0;
    ptrdiff_t result = before.failed || before.ended ? 0 : 1;
    while (result > 0 && done < size) {
      result = move_(data + done, size - done);
      if (std::cmp_greater(result, size - done))
        result = -EOVERFLOW;
      done += std::max<ptrdiff_t>(result, 0);
    }
    if (is_input_)
      std::memset(data + done, 0, size - done);

    const std::lock_guard lock(mutex_);
    state_.bytes += done;
    if (state_.failed || done == size)
      return !state_.failed;
    state_.ended = is_input_ && result == 0;
    state_.failed = !(state_.ended && pads_);
    failure_ = result < 0 ? std::generic_category().message(static_cast<int>(-result))
                          : concat("it ended after ", done, " of a launch's ", size, " bytes");
    return !state_.failed;
  }

  Move move_;
  bool is_input_, pads_;
  Ref<cl_command_queue> queue_; ///< Stops the driver from reusing the handle.
  std::mutex enqueue_mutex_;
  std::mutex mutex_;
  kb_stream_state state_{};
  std::string failure_;
  Worker worker_; ///< Last, so that its jobs end before the rest goes.
};

using Streams = KernelObjects<Stream, cl_command_queue>;

std::shared_ptr<Stream> attached_stream(const kb_kernel *kernel, cl_command_queue queue) {
  require(kernel, "the kernel");
  std::shared_ptr<Stream> stream = Streams::find({kernel, queue});
  if (!stream)
    fail(CL_INVALID_OPERATION, "no stream is attached to it");
  return stream;
}

/// `open` is called last, so that a refusal empties no file.
void attach(const kb_kernel *kernel, cl_command_queue queue, cl_uint flags, auto open) {
  const format::Stream direction = Builtin(kernel).entry.stream;
  if (direction == format::Stream::none)
    fail(CL_INVALID_KERNEL, "it is not a stream entry");
  if (flags & ~cl_uint{KB_STREAM_PAD})
    fail(CL_INVALID_VALUE, "the flags ", flags, " are not known");
  if (!Streams::find({kernel, queue})) {
    const bool is_input = direction == format::Stream::in;
    const auto context = queue ? info<cl_context>(queue, CL_QUEUE_CONTEXT) : nullptr;
    const auto stream =
        std::make_shared<Stream>(open(is_input), is_input, flags & KB_STREAM_PAD, queue);
    if (Streams::add({kernel, queue}, context, stream) == stream)
      return;
  }
  fail(CL_INVALID_OPERATION, "a stream is attached to it already: detach that first");
}

/// Call right after the attempt to open the file, whose failure it reports.
Move move_through(os::File opened, const std::string &name, bool is_input) {
  if (!opened)
    fail(CL_INVALID_VALUE, "cannot open ", name, ": ", os::last_error().message());
  return [file = std::make_shared<os::File>(std::move(opened)), is_input](void *data, size_t size) {
    return is_input ? file->read_some(data, size) : file->write_some(data, size);
  };
}

class StreamEntry final : public Implementation {
public:
  StreamEntry(const Builtin &builtin, const Device &device)
      : Implementation("stream", "stream"), kernel_(&builtin.kernel), device_(device) {}

  Plan plan(const Shape &shape, cl_command_queue) override {
    return [this, size = shape.bytes[0]](const kb_launch &how, const kb_arg *args) {
      const std::shared_ptr<Stream> own = Streams::find({kernel_, how.queue});
      (own ? own : attached_stream(kernel_, nullptr))
          ->enqueue(how, buffer_of(args[0]), size, device_);
    };
  }

private:
  const kb_kernel *kernel_;
  const Device &device_;
};

} // namespace

void find_stream(const Builtin &builtin, const Device &device, Implementations &list) {
  list.push_back(std::make_unique<StreamEntry>(builtin, device));
}

} // namespace kernelbind::builtins

using namespace kernelbind;
using namespace kernelbind::builtins;

cl_int kb_attach_file(const kb_kernel *kernel, cl_command_queue queue, const char *path,
                      cl_uint flags) {
  return guard_served(__func__, kernel, [&] {
    require(path, "the path");
    attach(kernel, queue, flags, [&](bool is_input) {
      const std::string name = concat('\'', path, '\'');
      return move_through({os::to_path(path), is_input ? os::Open::read : os::Open::replace}, name,
                          is_input);
    });
  });
}

cl_int kb_attach_descriptor(const kb_kernel *kernel, cl_command_queue queue, int descriptor,
                            cl_uint flags) {
  return guard_served(__func__, kernel, [&] {
    attach(kernel, queue, flags, [&](bool is_input) {
      const std::string name = concat("descriptor ", descriptor);
      return move_through(os::File::duplicate(descriptor), name, is_input);
    });
  });
}

cl_int kb_attach_callback(const kb_kernel *kernel, cl_command_queue queue,
                          kb_stream_callback callback, void *user, cl_uint flags) {
  return guard_served(__func__, kernel, [&] {
    if (!callback)
      fail(CL_INVALID_VALUE, "the callback is null");
    attach(kernel, queue, flags, [&](bool) { return std::bind_front(callback, user); });
  });
}

cl_int kb_detach_stream(const kb_kernel *kernel, cl_command_queue queue) {
  return guard_served(__func__, kernel, [&] {
    const std::shared_ptr<Stream> stream = attached_stream(kernel, queue);
    Streams::erase({kernel, queue});
    stream->finish();
    stream->report_failure();
  });
}

cl_int kb_get_stream_state(const kb_kernel *kernel, cl_command_queue queue,
                           kb_stream_state *state) {
  return guard_served(__func__, kernel, [&] {
    require(state, "the place for the state");
    *state = attached_stream(kernel, queue)->state();
  });
}
