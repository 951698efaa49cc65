// A staged transfer is host work, but must be ordered as if it were one command. Two markers stand
// for it in the user's queue: the first tells when its turn has come, and the second holds later
// commands back until a user event says that it is over.
#include "core/memory/staging.hpp"

#include "core/info.hpp"
#include "core/memory/watch.hpp"

#include <thread>

namespace kernelbind::core {
namespace {

constexpr size_t min_staged_size = 4 << 20;

Ref<cl_event> create_user_event(const Transfer &transfer) {
  return create("clCreateUserEvent", clCreateUserEvent, transfer.queue->context().handle());
}

void stage_now(const Transfer &transfer, Stage &stage, const HostCopy &copy) {
  const Ref<cl_event> turn = mark_turn(*transfer.queue, transfer.wait());
  cl_event event = turn.get();
  wait_for({&event, 1});
  wait_for(transfer.wait());
  run_staged(stage, transfer.handle(), copy);
  if (transfer.ordering.event) {
    Ref<cl_event> done = create_user_event(transfer);
    check(clSetUserEventStatus(done.get(), CL_COMPLETE), "clSetUserEventStatus");
    *transfer.ordering.event = done.detach();
  }
}

/// A staged transfer that waits for its turn. It holds all that the caller may release meanwhile.
class Job {
public:
  Job(const Transfer &transfer, std::shared_ptr<Stage> stage, const HostCopy &copy)
      : done_(create_user_event(transfer)),
        held_{transfer.queue, std::move(stage), retain(copy.buffer), {}}, copy_(copy) {
    for (cl_event event : transfer.wait())
      held_.wait.push_back(retain(event));
  }

  cl_event done() const { return done_.get(); }

  void run(cl_int status) noexcept {
    if (status == CL_COMPLETE)
      status = guard(nullptr, [&] {
        // Intel's drivers call a marker complete when what it waited for has failed.
        for (const Ref<cl_event> &held : held_.wait) {
          cl_event event = held.get();
          wait_for({&event, 1});
        }
        run_staged(*held_.stage, held_.queue->handle(), copy_);
      });
    // First, because the process may exit as soon as the event is set.
    held_ = {};
    settle(done_.get(), status);
  }

private:
  Ref<cl_event> done_;
  struct {
    std::shared_ptr<Queue> queue;
    std::shared_ptr<Stage> stage;
    Ref<cl_mem> buffer;
    std::vector<Ref<cl_event>> wait;
  } held_;
  HostCopy copy_;
};

void stage_later(const Transfer &transfer, std::shared_ptr<Stage> stage, const HostCopy &copy) {
  const auto job = std::make_shared<Job>(transfer, std::move(stage), copy);
  try {
    // The caller gets the user event, not the second marker, whose times would be wrong.
    Ref<cl_event> event = retain(transfer.ordering.event ? job->done() : nullptr);
    Ref<cl_event> turn = mark_turn(*transfer.queue, transfer.wait());
    hold_until(*transfer.queue, job->done());
    when_finished(std::move(turn), [job](cl_int status) {
      try {
        std::thread(&Job::run, job, status).detach();
      } catch (const std::exception &) {
        job->run(status);
      }
    });
    if (transfer.ordering.event)
      *transfer.ordering.event = event.detach();
  } catch (...) {
    settle(job->done(), CL_COMPLETE);
    throw;
  }
}

/// Only one command has times to report. The trace turns profiling on for its own sake.
bool is_timed(const Transfer &transfer) {
  return transfer.ordering.event && (transfer.queue->properties() & CL_QUEUE_PROFILING_ENABLE) &&
         !trace::on();
}

std::shared_ptr<Stage> choose_stage(const Transfer &transfer, const HostCopy &copy) {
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

void run_staged(Stage &stage, cl_command_queue queue, const HostCopy &copy) {
  trace::Span span("transfer", name_of(copy.direction), queue);
  if (trace::on()) {
    span.note("bytes", std::to_string(copy.size));
    span.note("route", "staged");
  }
  stage.run(copy);
}

std::shared_ptr<Stage> worthwhile_stage(const Queue &queue, const HostCopy &copy) {
  const DeviceFacts &device = queue.device();
  if (copy.size < min_staged_size || device.unified_memory ||
      device.kind != std::string_view("gpu") || is_pinned(queue.context().handle(), copy.host))
    return nullptr;
  try {
    return find_stage(queue, copy.direction);
  } catch (const Error &) {
    // Pinned memory is scarce, and the direct route needs none.
    return nullptr;
  }
}

void route_copy(const Transfer &transfer, const HostCopy &copy) {
  auto stage = choose_stage(transfer, copy);
  if (!stage)
    return transfer.run(name_of(copy.direction), copy.size,
                        [&](auto... rest) { copy.enqueue(transfer.handle(), rest...); });
  if (trace::on())
    trace::begin_command();
  if (transfer.ordering.blocking || !is_thread_safe(transfer.queue->device()))
    stage_now(transfer, *stage, copy);
  else
    stage_later(transfer, std::move(stage), copy);
}

} // namespace kernelbind::core
