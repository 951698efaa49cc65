// A thread of the host's pool.
#include "tasks/graph/engine.hpp"

namespace kernelbind::tasks {
namespace {

constexpr std::chrono::milliseconds watch_period{1};
constexpr size_t takeover_tasks = 1000;

thread_local const Engine *current_engine = nullptr;

std::exception_ptr run_command(Task &task) {
  const auto nanoseconds = [] { return static_cast<std::uint64_t>(now() * 1e9); };
  std::exception_ptr cause;
  const std::uint64_t start = nanoseconds();
  try {
    task.command->run_on_host();
  } catch (...) {
    cause = std::current_exception();
  }
  if (task.timed)
    *task.timed = {start, start, nanoseconds(), {}};
  task.command.reset();
  return cause;
}

std::exception_ptr run(Task &task, std::vector<kb::detail::host_rows> &arguments) {
  const kb::trace_span span = trace(task);
  if (task.command)
    return run_command(task);
  const Implementation *submitted =
      task.implementations.empty() ? nullptr : &task.implementations.front();
  try {
    arguments.clear();
    for (size_t index = 0; const Argument &argument : task.arguments) {
      const cl_uint kind = submitted ? submitted->kernel->parameters[index++].kind : cl_uint{};
      // A null buffer has no rows.
      const bool is_value = submitted && (kind == KB_PARAMETER_VALUE || kind == KB_PARAMETER_LOCAL);
      arguments.push_back(is_value ? kb::detail::host_rows{&task.values[argument.offset]}
                                   : argument.rows);
    }
    task.function->run(submitted ? submitted->global : kb_range{}, arguments.data());
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

/// Returns whether it has seen a whole period go by in which no task finished.
bool sleep(Engine &engine, Lock &lock, Signal &signal) {
  Place &place = *engine.places.front();
  place.sleepers.push_back(&signal);
  const bool watches = place.sleepers.size() < place.threads.size() && !place.has_watcher &&
                       (place.running_briefly > 0 || place.running == 0);
  place.has_watcher |= watches;
  const std::uint64_t finished = place.statistics.tasks;
  lock.unlock();
  bool is_woken = true;
  if (watches)
    is_woken = signal.wait_for(watch_period);
  else
    signal.wait();
  engine.acquire(lock);
  std::erase(place.sleepers, &signal);
  if (watches)
    place.has_watcher = false;
  return !is_woken && place.statistics.tasks == finished;
}

} // namespace

kb::trace_span trace(const Task &task) {
  kb::trace_span span("task", task.name());
  if (span) {
    span.note("number", task.number);
    span.note("place", task.place->statistics.name);
  }
  return span;
}

bool is_host_worker_of(const Engine &engine) { return current_engine == &engine; }

void run_host_worker(Engine &engine) {
  current_engine = &engine;
  Place &place = *engine.places.front();
  const Signal::Lease signal = Signal::lease();
  std::vector<kb::detail::host_rows> arguments;
  // One thread runs all brief tasks. If it is stuck, this one takes over for this many tasks.
  size_t takeover = 0;
  Lock lock = engine.lock();
  while (!engine.is_stopping) {
    if (place.runnable.empty() ||
        (takeover == 0 && place.running_briefly > 0 && place.is_brief(*place.runnable.front()))) {
      takeover = sleep(engine, lock, *signal) ? takeover_tasks : 0;
      continue;
    }
    takeover -= takeover > 0;
    Task &task = *place.runnable.front();
    place.runnable.pop_front();
    if (engine.is_cancelling) {
      withdraw(engine, task);
      progress(engine);
      continue;
    }
    const bool is_brief = place.is_brief(task);
    place.running_briefly += is_brief;
    place.statistics.peak_instances =
        std::max<std::uint64_t>(place.statistics.peak_instances, ++place.running);
    if (!place.runnable.empty())
      place.wake_for(*place.runnable.front());
    lock.unlock();

    const double start = now();
    std::exception_ptr cause = run(task, arguments);
    const double end = now();
    task.function.reset();
    auto failure = cause ? failure_of(task, std::move(cause)) : nullptr;

    engine.acquire(lock);
    --place.running;
    place.running_briefly -= is_brief;
    measure(task, failure ? -1 : end - start, end);
    finish(engine, task, std::move(failure));
    // This thread takes the next task itself, and wakes another only if there are more.
    ++place.seeking;
    progress(engine);
    --place.seeking;
  }
}

} // namespace kernelbind::tasks
