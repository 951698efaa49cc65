// A device's thread. It makes all of the graph's calls to that device, so that a build or a driver
// that blocks holds up no other device, and no caller of submit().
#include "tasks/graph/device_queues.hpp"
#include "tasks/graph/lane.hpp"

#include <kernelbind/binary.hpp>
#include <kernelbind/module.hpp>

namespace kernelbind::tasks {
namespace {

using std::chrono::microseconds;

/// CL_KERNEL_COMPUTE_UNIT_COUNT of Xilinx's runtime.
constexpr cl_kernel_info kernel_compute_unit_count = 0x1300;

constexpr size_t launches_between_polls = 64, most_remembered_builds = 1024;
constexpr microseconds shortest_pause{20};

class DeviceWorker {
public:
  DeviceWorker(Engine &engine, Place &place) : engine_(engine), place_(place), queues_(place) {}

  void run() {
    for (;;) {
      const Next next = exchange();
      auto driver = place_.lock_driver();
      retired_.clear();
      for (cl_mem memory : garbage_)
        clReleaseMemObject(memory);
      garbage_.clear();
      if (next == Next::stop)
        return;
      if (next == Next::work) {
        work();
        continue;
      }
      driver = {};
      sleep();
    }
  }

private:
  enum class Next { work, sleep, stop };

  /// A kernel, its module's options and its launch's.
  using BuildName = std::tuple<const kb_kernel *, const char *, std::string>;

  struct Launch {
    Task *task;
    size_t instances;
    /// Its part of `behind_`.
    size_t first_behind, behind_count;
    bool has_reconfigured = false;
    /// What the driver says of this kernel, if it was asked.
    cl_uint kernel_instances = 0;
  };

  /// The oldest command in a lane.
  struct Watched {
    kb::queue queue;
    /// Empty if the driver has been asked to call back.
    kb::event event;
  };

  /// Tells the graph what has happened, and takes new work.
  Next exchange() {
    const double time = ended_.empty() ? 0 : now();
    const Lock lock = engine_.lock();
    place_.sleepers.clear();
    report_launches();
    report_ends(time);
    if (!place_.lanes.empty())
      collect_commands(engine_, place_);
    progress(engine_);
    while (engine_.is_cancelling && !place_.runnable.empty()) {
      withdraw(engine_, *place_.runnable.front());
      place_.runnable.pop_front();
      progress(engine_);
    }
    for (Task *task : place_.runnable)
      take(*task);
    place_.runnable.clear();
    transfers_.swap(place_.transfers);
    garbage_.swap(place_.garbage);
    place_.is_watching = false;
    if (!launches_.empty() || !transfers_.empty())
      return Next::work;
    if (engine_.is_stopping)
      return Next::stop;
    choose_watched();
    place_.sleepers.push_back(signal_.get());
    return Next::sleep;
  }

  void choose_watched() {
    place_.is_watching = must_watch(engine_, place_);
    if (place_.is_watching)
      for (const auto &lane : place_.lanes)
        if (Task *oldest = lane->queued.empty() ? nullptr : lane->queued.front())
          watched_.push_back({lane->native, std::exchange(oldest->has_callback, true)
                                                ? kb::event()
                                                : kb::event::borrow(oldest->event)});
  }

  void take(Task &task) {
    const size_t first = behind_.size();
    if (task.given_lane)
      add_wait_events(task);
    else if (task.blockers > 0)
      for (const TaskRef &before : task.predecessors)
        if (before.is_unfinished())
          behind_.push_back(before.task);
    launches_.push_back({&task, place_.instances(task.implementation_on(place_.index)), first,
                         behind_.size() - first});
  }

  void report_launches() {
    kb::graph_statistics &statistics = place_.statistics;
    for (const Launch &launch : launches_) {
      Task &task = *launch.task;
      if (task.given_lane) {
        report_enqueued(engine_, task);
        continue;
      }
      if (task.last_error) {
        recover(engine_, task);
        continue;
      }
      if (launch.kernel_instances)
        place_.kernel_instances[task.implementation_on(place_.index)->kernel] =
            launch.kernel_instances;
      statistics.chained_tasks += launch.behind_count > 0;
      statistics.reconfigurations += launch.has_reconfigured;
      mark_queued(engine_, task);
    }
    statistics.peak_instances = std::max<std::uint64_t>(statistics.peak_instances, peak_lanes_);
    launches_.clear();
    behind_.clear();
  }

  /// Returns false if the task must wait for one in another lane, whose end has not been seen yet.
  bool report(Command &command, double time) {
    if (!command.task) {
      end_transfer(engine_, place_, command.transfer, command.seconds, command.failure);
      return true;
    }
    Task &task = *command.task;
    if (task.blockers > 0)
      return false;
    if (place_.measures_reconfiguration && command.reconfiguration_seconds >= 0)
      place_.reconfiguration.add(command.reconfiguration_seconds);
    measure(task, command.seconds, time);
    finish(engine_, task, command.failure ? failure_of(task, command.failure) : nullptr);
    return true;
  }

  void report_ends(double time) {
    for (size_t before = 0; ended_.size() != before;) {
      before = ended_.size();
      for (Command &command : ended_)
        (report(command, time) ? retired_ : held_).push_back(std::move(command));
      ended_.clear();
      ended_.swap(held_);
    }
  }

  void work() {
    for (const Transfer &transfer : transfers_) {
      try {
        queues_.copy(transfer);
      } catch (...) {
        ended_.push_back({.transfer = transfer, .failure = std::current_exception()});
      }
    }
    for (Launch &launch : launches_)
      if (launch.task->given_lane)
        start_command(*launch.task);
      else
        launch.task->last_error = try_to_start(launch);
    peak_lanes_ = std::max(peak_lanes_, queues_.busy_lanes());
    unpolled_ += launches_.size() + transfers_.size();
    transfers_.clear();
    if (unpolled_ >= launches_between_polls)
      poll();
    pause_ = longest_pause_;
  }

  void start_command(Task &task) {
    enqueue_command(task);
    queues_.flush(task.given_lane->native.handle());
  }

  std::exception_ptr try_to_start(Launch &launch) {
    const Implementation &implementation = *launch.task->implementation_on(place_.index);
    const auto build = [&] {
      return BuildName(implementation.kernel, implementation.module_options,
                       kb_options_text(implementation.options.handle()));
    };
    if (!failed_builds_.empty())
      if (const auto known = failed_builds_.find(build()); known != failed_builds_.end())
        return known->second;
    try {
      start(launch);
      return nullptr;
    } catch (const kb::error &error) {
      if (error.status() == CL_BUILD_PROGRAM_FAILURE &&
          kb_options(implementation.kernel->module) == implementation.module_options) {
        if (failed_builds_.size() == most_remembered_builds)
          failed_builds_.clear();
        failed_builds_.emplace(build(), std::current_exception());
      }
      return std::current_exception();
    } catch (...) {
      return std::current_exception();
    }
  }

  void start(Launch &launch) {
    const Implementation &implementation = *launch.task->implementation_on(place_.index);
    const kb_kernel &kernel = *implementation.kernel;
    const auto options = [&] { return kb::options::borrow(implementation.options.handle()); };
    const Configuration wanted = place_.reconfigures ? configuration_of(implementation) : 0;
    // The core also knows of launches from outside the graph.
    const bool switches =
        loaded_ &&
        (place_.kind == "fpga" ? kb::would_reconfigure_with(&kernel, options(), place_.queue)
                               : loaded_ != wanted);
    // A kernel's first launch also builds it, so its time says nothing of a reconfiguration.
    if (launched_.size() == most_remembered_builds)
      launched_.clear();
    const bool is_new = (place_.reconfigures || place_.driver.counts_kernel_instances) &&
                        launched_.emplace(&kernel, wanted).second;
    if (is_new && place_.driver.counts_kernel_instances)
      clGetKernelInfo(kb::create_kernel_with(&kernel, options(), place_.queue).handle(),
                      kernel_compute_unit_count, sizeof launch.kernel_instances,
                      &launch.kernel_instances, nullptr);
    queues_.launch(*launch.task,
                   std::span(behind_).subspan(launch.first_behind, launch.behind_count),
                   launch.instances, switches && !is_new);
    launch.has_reconfigured = switches;
    loaded_ = wanted;
  }

  /// Returns whether any command has ended.
  bool poll() {
    const auto driver = place_.lock_driver();
    unpolled_ = 0;
    const size_t before = ended_.size();
    queues_.flush();
    queues_.collect(ended_);
    return ended_.size() > before;
  }

  /// Only exchange() can see the ends of commands, so this pauses once.
  void watch() {
    auto driver = place_.lock_driver();
    for (const Watched &each : watched_) {
      if (each.event && place_.takes_callbacks())
        raise_at_end(each.event.handle(), *signal_);
      queues_.flush(each.queue.handle());
    }
    watched_.clear();
    queues_.call_back(*signal_);
    driver = {};
    if (poll())
      return;
    pause_ = signal_->wait_for(pause_) ? shortest_pause : std::min(4 * pause_, longest_pause_);
    poll();
  }

  void sleep() {
    if (!watched_.empty())
      return watch();
    if (queues_.is_idle())
      return signal_->wait();
    // Drivers skip the callbacks of failed commands, may call back before the status shows the
    // change, and on a GPU call back late. So a callback only shortens a pause between two polls.
    while (!poll()) {
      queues_.call_back(*signal_);
      if (signal_->wait_for(pause_)) {
        pause_ = poll() ? longest_pause_ : shortest_pause;
        return;
      }
      pause_ = std::min(4 * pause_, longest_pause_);
    }
  }

  Engine &engine_;
  Place &place_;
  const Signal::Lease signal_ = Signal::lease();
  DeviceQueues queues_;

  std::vector<Launch> launches_;
  std::vector<Task *> behind_;
  std::vector<Transfer> transfers_;
  std::vector<cl_mem> garbage_;
  std::vector<Watched> watched_;
  /// Ended commands: to report, waiting for a predecessor, and to release outside the lock.
  std::vector<Command> ended_, held_, retired_;

  /// The core would build again for each of a thousand tasks.
  std::map<BuildName, std::exception_ptr> failed_builds_;
  std::set<std::pair<const kb_kernel *, Configuration>> launched_;
  Configuration loaded_ = 0;
  size_t unpolled_ = 0, peak_lanes_ = 0;
  const microseconds longest_pause_{place_.kind == "gpu" ? 100 : 5000};
  microseconds pause_ = longest_pause_;
};

} // namespace

void run_device_worker(Engine &engine, Place &place) { DeviceWorker(engine, place).run(); }

} // namespace kernelbind::tasks
