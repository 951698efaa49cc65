// What the user's threads do: submit, wait and destroy.
#include "tasks/graph/engine.hpp"

#include <cstdio>

namespace kernelbind::tasks {
namespace {

void refuse_own_thread(const Engine &engine) {
  if (is_host_worker_of(engine))
    throw_error(CL_INVALID_OPERATION, "a host task cannot submit to its own graph, or wait for it");
}

/// This is done at submit and not when a task is placed, so that a failure reaches the caller.
void start_threads(Engine &engine, Places wanted) {
  for (const auto &place : engine.places) {
    if (!(wanted & place->bit()))
      continue;
    if (place->is_host() && place->threads.size() < place->fixed_instances)
      place->threads.emplace_back(run_host_worker, std::ref(engine));
    else if (place->threads.empty())
      place->threads.emplace_back(run_device_worker, std::ref(engine), std::ref(*place));
  }
}

void submit(Engine &engine, auto describe) {
  refuse_own_thread(engine);
  Task *task = engine.spare_task.exchange(nullptr);
  if (!task) {
    const Lock lock = engine.lock();
    task = &unused_task(engine);
  }
  Functions to_destroy;
  Lock lock(engine.mutex, std::defer_lock);
  try {
    describe(*task);
    engine.acquire(lock);
    start_threads(engine, task->places);
  } catch (...) {
    if (!lock)
      engine.acquire(lock);
    to_destroy.push_back(std::move(task->function));
    task->clear();
    engine.unused_tasks.push_back(task);
    throw;
  }
  if (engine.is_full())
    while (!engine.has_room()) {
      ++engine.blocked_submits;
      engine.changed.wait(lock);
    }
  add_foreign_uses(engine, *task);
  add_task(engine, *task);
  progress(engine);
  if (!engine.spare_task.load())
    engine.spare_task = &unused_task(engine);
  if (engine.finished_functions.size() >= 64)
    to_destroy.swap(engine.finished_functions);
}

kb::task_error error_of(const TaskFailure &failure, const std::string &consequences) {
  const kb::error cause = describe_cause(failure.cause);
  const std::string number = failure.is_copy ? "" : concat(" (number ", failure.task_number, ')');
  return {cause.status(),
          concat("task '", failure.task_name, '\'', number, " failed on ", failure.place_name,
                 consequences, ": ", cause.what()),
          failure.task_name, failure.cause};
}

std::string counted(std::uint64_t count, const char *what) {
  return count == 0 ? "" : concat(", ", count, what);
}

std::optional<kb::task_error> take_failure(Engine &engine) {
  for (Region *region : std::exchange(engine.poisoned, {})) {
    region->poisoned_by.reset();
    release(engine, *region);
  }
  const auto failure = std::exchange(engine.first_failure, nullptr);
  if (!failure)
    return std::nullopt;
  engine.has_unseen_failure = false;
  return error_of(*failure, counted(std::exchange(engine.failed, 0) - 1, " more failed") +
                                counted(std::exchange(engine.cancelled, 0), " cancelled"));
}

void drain(Engine &engine, Lock &lock) {
  ++engine.full_waits;
  for (Region *region : engine.regions.all(Region::owned))
    if (region->open_uses == 0 && !engine.is_cancelling)
      start_download(engine, *region);
  progress(engine);
  engine.changed.wait(lock, [&] { return engine.pending == 0 && engine.downloads.empty(); });
  --engine.full_waits;
}

void wait_for_all(Engine &engine, bool host_may_write) {
  refuse_own_thread(engine);
  Functions to_destroy;
  Lock lock = engine.lock();
  drain(engine, lock);
  if (host_may_write)
    for (Region *region : engine.regions.all(Region::copied))
      for (Copy &copy : region->copies)
        copy.is_valid = false;
  to_destroy.swap(engine.finished_functions);
  if (const auto error = take_failure(engine))
    throw kb::task_error(*error);
}

/// The wait is a task on the host that does nothing.
void wait_for_one(Engine &engine, const kb::detail::tracked_memory &data, bool host_may_write) {
  refuse_own_thread(engine);
  Region &region = region_of(engine, data);
  Outcome outcome;
  Lock lock = engine.lock();
  Task &task = unused_task(engine);
  task.outcome = &outcome;
  task.places = the_host;
  task.uses.push_back({&region, host_may_write && !data.handle()->is_constant
                                    ? cl_uint{KB_ACCESS_READ_WRITE}
                                    : cl_uint{KB_ACCESS_READ}});
  add_task(engine, task);
  progress(engine);
  engine.changed.wait(lock, [&] { return outcome.is_known; });
  if (!outcome.failure)
    return;
  if (engine.failed == 1)
    engine.has_unseen_failure = false;
  throw error_of(*outcome.failure, "");
}

void shut_down(Engine &engine, bool cancels) {
  Functions to_destroy;
  Lock lock = engine.lock();
  engine.is_cancelling = cancels;
  drain(engine, lock);
  const bool is_unseen = engine.has_unseen_failure;
  if (const auto error = take_failure(engine); error && is_unseen && !cancels)
    std::fprintf(stderr, "kernelbind: a graph was destroyed without a wait() to report that %s\n",
                 error->what());
  engine.is_stopping = true;
  for (const auto &place : engine.places) {
    while (!place->recency.empty())
      drop_copy(*place, *place->recency.front());
    while (!place->sleepers.empty())
      place->wake_one();
  }
  to_destroy.swap(engine.finished_functions);
  lock.unlock();
  for (const auto &place : engine.places) {
    for (std::thread &thread : place->threads)
      thread.join();
    // Tracked data may keep the engine for longer.
    place->queue = place->upload_queue = place->download_queue = {};
  }
}

kb::graph_options options_for(const std::vector<kb::device> &devices) {
  kb::graph_options options;
  options.devices.emplace(devices.begin(), devices.end());
  return options;
}

} // namespace
} // namespace kernelbind::tasks

namespace kb {

using namespace kernelbind::tasks;

struct graph::state {
  explicit state(const graph_options &options) : engine(std::make_shared<Engine>(options)) {}
  ~state() {
    // After a fork the threads can be neither joined nor destroyed, so the engine is leaked.
    if (engine->has_lost_threads())
      new std::shared_ptr(engine);
    else
      shut_down(*engine, std::uncaught_exceptions() > exceptions_at_start);
  }

  std::shared_ptr<Engine> engine;
  int exceptions_at_start = std::uncaught_exceptions();
};

graph::graph(const std::vector<device> &devices) : graph(options_for(devices)) {}
graph::graph(const graph_options &options) : state_(std::make_unique<state>(options)) {}
graph::graph(graph &&other) noexcept = default;
graph &graph::operator=(graph &&other) noexcept = default;
graph::~graph() = default;

graph::state &graph::checked_state() const {
  if (!state_)
    throw_error(CL_INVALID_OPERATION, "the graph has been moved from");
  if (state_->engine->has_lost_threads())
    throw_error(CL_INVALID_OPERATION, "this process was made by fork, and the graph's threads "
                                      "stayed in its parent: make a new graph");
  return *state_;
}

static detail::tracked_memory track_in(std::shared_ptr<Engine> engine, const void *data,
                                       size_t size, bool is_constant, bool is_read_only) {
  if (!data && size)
    throw_error(CL_INVALID_HOST_PTR, "cannot track ", size, " bytes at a null pointer");
  const detail::host_rows rows{const_cast<void *>(data), size, 1, size};
  auto hold =
      std::make_shared<detail::tracked_memory::hold>(std::move(engine), rows, is_constant, nullptr);
  hold->is_read_only = is_read_only;
  return {std::move(hold), rows};
}

detail::tracked_memory graph::track_bytes(const void *data, size_t size, bool is_constant) {
  return track_in(checked_state().engine, data, size, is_constant, is_constant);
}

detail::tracked_memory graph::track_const_bytes(const void *data, size_t size) {
  return track_in(checked_state().engine, data, size, false, true);
}

void graph::submit_kernel(const detail::task_base *which, const kb_kernel *kernel,
                          const kb_launch &how, const detail::task_argument *arguments) {
  Engine &engine = *checked_state().engine;
  kernelbind::tasks::submit(engine, [&](Task &made) {
    describe_kernel(engine, made, which ? which->handle() : nullptr, *kernel, how, arguments);
  });
}

void graph::submit_function(const detail::task_base *which,
                            std::shared_ptr<detail::host_function> function,
                            const detail::task_argument *arguments, size_t count) {
  Engine &engine = *checked_state().engine;
  kernelbind::tasks::submit(engine, [&](Task &made) {
    made.function = std::move(function);
    describe_function(engine, made, which ? which->handle() : nullptr, {arguments, count});
  });
}

void graph::wait() { wait_for_all(*checked_state().engine, true); }

void graph::wait(to_read_t) { wait_for_all(*checked_state().engine, false); }

void graph::wait(const detail::tracked_memory &data) {
  wait_for_one(*checked_state().engine, data, true);
}

void graph::wait(const detail::tracked_memory &data, to_read_t) {
  wait_for_one(*checked_state().engine, data, false);
}

std::vector<graph_statistics> graph::statistics() const {
  Engine &engine = *checked_state().engine;
  const Lock lock = engine.lock();
  std::vector<graph_statistics> all;
  for (const auto &place : engine.places)
    all.push_back(place->statistics);
  return all;
}

std::vector<device> graph::devices() const {
  std::vector<device> all;
  for (const auto &place : std::span(checked_state().engine->places).subspan(1))
    all.push_back(place->device);
  return all;
}

std::string graph::dot() const {
  Engine &engine = *checked_state().engine;
  const Lock lock = engine.lock();
  return engine.history.dot();
}

} // namespace kb
