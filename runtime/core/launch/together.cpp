// kb_launch_together: a marker on the caller's queue, each kernel after it on a queue of its own,
// and a barrier on the caller's queue after them all.
#include "core/checked/pending.hpp"
#include "core/device/tenancy.hpp"
#include "core/launch/bound.hpp"
#include "core/launch/bounds_check.hpp"
#include "core/launch/launch.hpp"
#include "core/launch/partners.hpp"
#include "core/launch/submit.hpp"
#include "core/program/build.hpp"
#include "core/program/module.hpp"

#include <kernelbind/binary.h>

#include <algorithm>
#include <tuple>

namespace kernelbind {
namespace {

/// The extra queues for each of the caller's queues. A kernel keeps its own from call to call, so
/// that its launches stay in order.
struct SideQueues {
  cl_command_queue get(const Queue &beside, const kb_kernel &kernel, size_t occurrence) {
    Ref<cl_command_queue> &queue = queues[{beside.handle(), &kernel, occurrence}];
    if (!queue)
      queue = create_queue(beside.context().handle(), beside.device().id,
                           beside.properties() & CL_QUEUE_PROFILING_ENABLE);
    return queue.get();
  }

  /// Kept, as PoCL touches a cancelled command's event again once its wait list completes.
  std::vector<Ref<cl_event>> cancelled;
  std::map<std::tuple<cl_command_queue, const kb_kernel *, size_t>, Ref<cl_command_queue>> queues;
};

[[gnu::constructor]] void forget_cancelled_at_switches() {
  watch_switches([](cl_device_id device) {
    for (const std::shared_ptr<Queue> &queue : known_queues())
      if (queue->device().id == device)
        queue->context().attachment<SideQueues>()->cancelled.clear();
  });
}

class Group {
public:
  Group(const kb_launch &how, std::span<const kb_stage> stages)
      : how_(how), queue_(find_queue(how.queue)) {
    if (how.global.dimensions != 0 || how.local.dimensions != 0 || how.offset.dimensions != 0)
      fail(CL_INVALID_VALUE, "the launch has sizes, but those belong in each stage");
    for (const kb_stage &stage : stages)
      prepare(stage);
  }

  void run() {
    Ref<cl_event> start;
    // With a list, a marker waits for those events alone; the queue's order does the rest.
    submit_marker(*queue_, {how_.wait, how_.wait_count, start.out()}, "start together");
    queue_->flush();
    enqueue_all(start.get());

    std::vector<cl_event> events;
    for (const Member &member : members_) {
      flush_queue(member.how.queue);
      events.push_back(member.done.get());
      reports::report_on(member.done.get(), queue_->handle());
    }
    submit_marker(
        *queue_,
        {events.data(), static_cast<cl_uint>(events.size()), how_.event, how_.blocking != CL_FALSE},
        "finish together");
  }

private:
  struct Member {
    const kb_bound *bound;
    kb_launch how;
    std::unique_ptr<kb_option_set> options; ///< if the stage adds any
    Ref<cl_event> done;
  };

  void prepare(const kb_stage &stage) {
    require(stage.bound, "a stage's bound kernel", CL_INVALID_KERNEL);
    if (std::ranges::any_of(stage.reserved, std::identity()))
      fail(CL_INVALID_VALUE, "kb_stage.reserved must be zero: initialise the whole struct");
    const kb_kernel &kernel = stage.bound->kernel();
    const size_t occurrence = std::ranges::count_if(
        members_, [&](const Member &member) { return &member.bound->kernel() == &kernel; });
    kb_launch how = how_;
    how.queue = queue_->context().attachment<SideQueues>()->get(*queue_, kernel, occurrence);
    how.global = stage.global;
    how.local = stage.local;
    how.offset = stage.offset;
    std::unique_ptr<kb_option_set> options;
    if (stage.options) {
      stage.options->use();
      if (how_.options)
        how_.options->use();
      options = std::make_unique<kb_option_set>(how_.options, *stage.options);
      how.options = options.get();
    }
    how.flags |= stage.flags;
    how.blocking = CL_FALSE;
    name_in_errors(kernel, [&] { validate(*stage.bound, how); });
    members_.push_back({stage.bound, how, std::move(options), {}});
  }

  /// Finds the likely errors before anything is enqueued, since drivers cancel commands badly.
  void validate(const kb_bound &bound, const kb_launch &how) {
    check_members(bound.kernel(), how);
    const kb_kernel &kernel = as_launched(bound.kernel(), how.options);
    if (queue_->device().driver.holds_one_program)
      check_same_program(kernel, how);
    if (server_of(kernel))
      return;
    for (const Member &other : members_)
      check_same_options(kernel, how, other.bound->kernel(), kb_options_text(other.how.options));
    const auto build = find_build(kernel, how.options, *queue_);
    const Ref<cl_kernel> created = build->create_kernel(kernel, queue_->handle());
    const GeometryRules rules(kernel, created.get(), queue_->device().id,
                              build->program(nullptr).has_generated_sizes);
    const Geometry geometry = rules.resolve(how);
    if (is_populated(geometry.global) && !(how.flags & KB_LAUNCH_UNCHECKED))
      if (const auto check = bounds_check(kernel, *build, rules))
        check->check({geometry.global, geometry.local, geometry.offset}, bound.args());
  }

  /// A switch between two stages would wait for the first, which waits for the last to be enqueued.
  /// Only loading tells which program a built-in needs.
  void check_same_program(const kb_kernel &kernel, const kb_launch &how) {
    if (const kb_server *server = server_of(kernel))
      check(server->build(&kernel, queue_->handle()));
    else
      find_build(kernel, how.options, *queue_)->program(queue_->handle());
    if (loaded_ && loaded_->expired())
      fail(CL_INVALID_OPERATION, "it is not of the same program as the stages before it, and ",
           queue_->device().name, " holds one program at a time");
    if (const Tenancy tenancy = current_tenancy(queue_->device().id))
      loaded_ = tenancy;
  }

  /// No kernel may start until all are enqueued, or one that is refused would leave its partners
  /// waiting for ever. Failing the gate cancels them.
  void enqueue_all(cl_event start) {
    const auto gate = create("clCreateUserEvent", clCreateUserEvent, queue_->context().handle());
    const cl_event wait[] = {start, gate.get()};
    try {
      for (Member &member : members_) {
        kb_launch how = member.how;
        how.wait = wait;
        how.wait_count = 2;
        how.event = member.done.out();
        const kb_kernel &kernel = member.bound->kernel();
        name_in_errors(kernel, [&] { launch(kernel, how, member.bound->args()); });
      }
    } catch (...) {
      clSetUserEventStatus(gate.get(), CL_INVALID_OPERATION);
      for (Member &member : members_)
        queue_->context().attachment<SideQueues>()->cancelled.push_back(std::move(member.done));
      throw;
    }
    check(clSetUserEventStatus(gate.get(), CL_COMPLETE), "clSetUserEventStatus");
  }

  const kb_launch &how_;
  std::shared_ptr<Queue> queue_;
  std::vector<Member> members_;
  std::optional<Tenancy::weak_type> loaded_;
};

} // namespace
} // namespace kernelbind

cl_int kb_launch_together(const kb_launch *how, const kb_stage *stages, cl_uint count) {
  using namespace kernelbind;
  const cl_int status = guard(__func__, [&] {
    if (count != 0)
      require(stages, "the list of stages");
    Group(how ? *how : kb_launch{}, {stages, count}).run();
  });
  return clear_event_on_failure(how, status);
}
