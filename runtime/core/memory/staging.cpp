// A staged transfer is host work, but must be ordered as if it were one command. Two markers stand
// for it in the user's queue: the first tells when it may start, and the second holds later
// commands back until a user event says that it is over.
#include "core/memory/staging.hpp"

#include "core/device/banks.hpp"
#include "core/device/exit.hpp"
#include "core/device/hooks.hpp"
#include "core/device/watch.hpp"
#include "core/memory/on_host.hpp"
#include "support/info.hpp"

#include <chrono>
#include <thread>
#include <tuple>

namespace kernelbind {
namespace {

/// Below this, starting threads costs what they save.
constexpr size_t min_staged_size = 16 << 20;

/// An event that finishes when the transfer could start, were it one command.
Ref<cl_event> mark_start(const Transfer &transfer, cl_mem buffer) {
  if (!(transfer.queue->properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ||
      transfer.queue->device().driver.crashes_on_migration)
    return mark_ready(*transfer.queue, transfer.wait());
  // A marker may wait for every earlier command, on PoCL whatever its wait list. Moving the buffer
  // to where it is about to be used waits only for that list and for barriers.
  const WaitList list(*transfer.queue, transfer.wait());
  Ref<cl_event> ready;
  check(clEnqueueMigrateMemObjects(transfer.handle(), 1, &buffer, 0, list.size(), list.data(),
                                   ready.out()),
        "clEnqueueMigrateMemObjects");
  transfer.queue->flush();
  return ready;
}

/// A staged transfer that waits to start. It holds all that the caller may release meanwhile.
class Job {
public:
  Job(const Transfer &transfer, std::shared_ptr<Stage> stage, const HostCopy &copy, cl_event ready,
      cl_event done)
      : stage_(std::move(stage)), buffer_(retain(copy.buffer)), done_(retain(done)), copy_(copy) {
    wait_.push_back(retain(ready));
    if (transfer.queue->device().driver.frees_events_with_context) {
      contexts_.push_back(retain(transfer.queue->context().handle()));
      for (cl_event event : transfer.wait())
        contexts_.push_back(retain(info<cl_context>(event, CL_EVENT_CONTEXT)));
    }
    // Intel's drivers call a marker complete when what it waited for has failed.
    for (cl_event event : transfer.wait())
      wait_.push_back(retain(event));
  }

  void hold_back(const Queue &queue) { hold_ = hold_until(queue, done_.get()); }

  void run() {
    for (const Ref<cl_event> &held : wait_) {
      cl_event event = held.get();
      wait_for({&event, 1});
    }
    work_->start = trace::now();
    stage_->run(copy_);
    work_->end = trace::now();
  }

  const std::shared_ptr<trace::HostWork> &work() const { return work_; }

  void end(cl_int status) noexcept {
    // First, because the process may exit as soon as the event is set.
    stage_.reset();
    buffer_.reset();
    if (status == CL_COMPLETE) {
      wait_.clear();
      hold_.reset();
    }
    set_user_event(done_.get(), status);
    // PoCL 3 aborts if a failing command's event is released before the thread that spreads the
    // failure has done with it, and nothing tells when that is.
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (is_exiting())
      abandon();
  }

private:
  /// Leaves the events to the system, as the driver may be gone.
  void abandon() noexcept {
    for (Ref<cl_event> &event : wait_)
      std::ignore = event.detach();
    for (Ref<cl_context> &context : contexts_)
      std::ignore = context.detach();
    std::ignore = hold_.detach();
    std::ignore = done_.detach();
  }

  std::vector<Ref<cl_context>> contexts_; ///< Those of the events, which they outlast.
  std::shared_ptr<Stage> stage_;
  Ref<cl_mem> buffer_;
  Ref<cl_event> done_;
  Ref<cl_event> hold_;
  std::vector<Ref<cl_event>> wait_;
  HostCopy copy_;
  std::shared_ptr<trace::HostWork> work_ = std::make_shared<trace::HostWork>();
};

void run_when_ready(Ref<cl_event> ready, const std::shared_ptr<Job> &job) {
  when_finished(std::move(ready), [job](cl_int) {
    const auto work = [job] { job->end(guard(nullptr, [&] { job->run(); })); };
    try {
      std::thread(work).detach();
    } catch (const std::exception &) {
      work();
    }
  });
}

order::Use use_of(const HostCopy &copy) {
  return use_of_bytes(copy.direction, copy.buffer, copy.offset, copy.size);
}

void submit_staged(const Transfer &transfer, std::shared_ptr<Stage> stage, const HostCopy &copy) {
  const bool traced = trace::on();
  const trace::Time began = traced ? trace::begin_command() : 0;
  const auto command = order::begin_command(*transfer.queue, transfer.wait());
  if (const order::Use use = use_of(copy); command)
    command->declare(concat("a ", name_of(copy.direction)), {&use, 1});
  Ref<cl_event> ready = mark_start(transfer, copy.buffer);
  Ref<cl_event> done =
      create("clCreateUserEvent", clCreateUserEvent, transfer.queue->context().handle());
  try {
    const auto job =
        std::make_shared<Job>(transfer, std::move(stage), copy, ready.get(), done.get());
    if (traced)
      trace::record({.kind = trace::Kind::transfer,
                     .name = name_of(copy.direction),
                     .queue = transfer.handle(),
                     .event = done.get(),
                     .wait = transfer.wait(),
                     .bytes = copy.size,
                     .began = began},
                    job->work());
    if (transfer.ordering.blocking || transfer.queue->device().driver.is_single_threaded) {
      job->run();
      job->end(CL_COMPLETE);
    } else {
      if (command)
        command->note(done.get());
      job->hold_back(*transfer.queue);
      run_when_ready(std::move(ready), job);
    }
  } catch (...) {
    // The caller hears of the failure. The queue's later commands must not fail with it.
    set_user_event(done.get(), CL_COMPLETE);
    throw;
  }
  if (transfer.ordering.blocking)
    hooks.throw_bad_accesses(transfer.handle(), transfer.wait());
  // Not the second marker, whose times would be wrong and whose status may hide a failure.
  if (transfer.ordering.event)
    *transfer.ordering.event = done.detach();
}

/// Only one command has times to report. The trace turns profiling on for its own sake.
bool is_timed(const Transfer &transfer) {
  return transfer.ordering.event && (transfer.queue->properties() & CL_QUEUE_PROFILING_ENABLE) &&
         !trace::on();
}

std::shared_ptr<Stage> choose_stage(const Transfer &transfer, const HostCopy &copy) {
  // XRT goes by way of a host copy anyway, and a migration would overwrite the device's with it.
  if (transfer.binds_late())
    return nullptr;
  if (transfer.route == KB_ROUTE_STAGED)
    return find_stage(*transfer.queue, copy.direction);
  if (transfer.route == KB_ROUTE_DIRECT || is_timed(transfer))
    return nullptr;
  auto stage = worthwhile_stage(*transfer.queue, copy);
  // The driver keeps the host memory of such a buffer in step, and `copy.host` may be just that.
  return stage && !(info<cl_mem_flags>(copy.buffer, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) ? stage
                                                                                         : nullptr;
}

} // namespace

std::shared_ptr<Stage> worthwhile_stage(const Queue &queue, const HostCopy &copy) {
  const DeviceFacts &device = queue.device();
  if (copy.size < min_staged_size || device.unified_memory ||
      device.kind != std::string_view("gpu") || !stages_in_parallel() ||
      is_pinned(queue.context().handle(), copy.host))
    return nullptr;
  try {
    return find_stage(queue, copy.direction);
  } catch (const Error &) {
    // Pinned memory is scarce, and the direct route needs none.
    return nullptr;
  }
}

void route_copy(const Transfer &transfer, const HostCopy &copy) {
  if (auto stage = choose_stage(transfer, copy))
    return submit_staged(transfer, std::move(stage), copy);
  if (transfer.binds_late() && banks::is_on_host(*transfer.queue, copy.buffer))
    return transfer.run(name_of(copy.direction), copy.size, {use_of(copy)},
                        on_host::move(transfer, copy.direction, copy.buffer,
                                      {copy.offset, copy.size}, copy.host, {0, copy.size}));
  transfer.run(name_of(copy.direction), copy.size, {use_of(copy)}, [&](auto... rest) {
    copy.enqueue(transfer.handle(), transfer.driver_blocks(), rest...);
  });
}

} // namespace kernelbind
