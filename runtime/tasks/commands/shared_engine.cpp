#include "tasks/commands/shared_engine.hpp"

#include "os/exit.hpp"
#include "support/immortal.hpp"

#include <cstdio>
#include <optional>
#include <unordered_set>

namespace kernelbind::tasks {
namespace {

using namespace std::chrono_literals;

/// Host tasks often block, so this is not the number of cores.
constexpr size_t most_host_threads = 32;
/// Work can be stuck for good, as behind a host accessor that is never destroyed.
constexpr auto exit_timeout = 10s;

std::atomic<bool> has_engine = false, has_begun_exit = false;

Engine *make_engine() {
  kb::graph_options options;
  options.devices.emplace();
  options.host_threads = most_host_threads;
  options.recorded_tasks = 0;
  auto *engine = new Engine(options);
  engine->most_places = std::numeric_limits<Places>::digits;
  engine->unmeasured.timings.resize(engine->most_places);
  has_engine = true;
  return engine;
}

bool is_at_rest(const Engine &engine) {
  return engine.downloads.empty() && std::ranges::all_of(engine.places, [](const auto &place) {
           return place->sleepers.size() == place->threads.size() && !place->is_watching &&
                  place->transfers.empty() && place->admitted == 0;
         });
}

/// Drivers are torn down by exit handlers, so the engine's threads must have left them by then.
void finish_before_exit() {
  has_begun_exit = true;
  if (!has_engine || shared_engine().has_lost_threads())
    return;
  Engine &engine = shared_engine();
  Lock lock = engine.lock();
  const auto deadline = std::chrono::steady_clock::now() + exit_timeout;
  // It counts as a task that is held up, which makes the devices' threads watch.
  ++engine.pending;
  wake_watchers(engine);
  const auto come_to_rest = [&] {
    for (auto pause = 20us; !is_at_rest(engine) && std::chrono::steady_clock::now() < deadline;
         pause = std::min<std::chrono::microseconds>(2 * pause, 2ms))
      engine.changed.wait_for(lock, pause);
  };
  come_to_rest();
  // A static object may yet write its data back.
  for (Region *region : engine.regions.all(Region::owned))
    if (region->open_uses == 0 && region->extent.bytes() == region->host->size &&
        region->host->prepare_for_exit())
      start_download(engine, *region);
  come_to_rest();
  --engine.pending;
}

[[gnu::constructor]] void watch_for_exit() { os::at_start_of_exit(finish_before_exit); }

[[gnu::destructor]] void print_untaken_failures() {
  if (!has_engine || shared_engine().has_lost_threads())
    return;
  const Lock lock = shared_engine().lock();
  for (const auto &place : shared_engine().places)
    for (const auto &lane : place->lanes)
      if (!lane->is_closed)
        for (const auto &failure : lane->failures)
          print_failure(*failure);
}

Place *find_place(const Engine &engine, const kb::graph_device &wanted) {
  for (const auto &place : engine.places)
    if (place->device == wanted.device && place->context == wanted.context)
      return place.get();
  return nullptr;
}

bool follows_own_hold(const Engine &engine, const Task &awaited) {
  std::vector<const Task *> left;
  for (const auto &[hold, thread] : engine.holds)
    if (thread == std::this_thread::get_id())
      left.push_back(hold);
  std::unordered_set<const Task *> behind(left.begin(), left.end());
  while (!left.empty()) {
    const Task &task = *left.back();
    left.pop_back();
    for (const auto &next : task.successors)
      if (behind.insert(next.task).second)
        left.push_back(next.task);
  }
  return behind.contains(&awaited);
}

/// A wait for the engine's threads, which says so once if it seems that it can never end. That is
/// no error, as another thread may have been given the hold to end.
class WatchedWait {
public:
  void operator()(Engine &engine, Lock &lock, TaskRef awaited) {
    if (has_looked_)
      return engine.changed.wait(lock);
    if (!deadline_)
      deadline_ = std::chrono::steady_clock::now() + 1s;
    has_looked_ = engine.changed.wait_until(lock, *deadline_) == std::cv_status::timeout;
    if (has_looked_ && awaited.is_unfinished() && follows_own_hold(engine, *awaited.task))
      std::fputs("kernelbind: a thread waits for a command, which waits for a host accessor that "
                 "the same thread made: destroy the accessor first\n",
                 stderr);
  }

private:
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  bool has_looked_ = false;
};

} // namespace

Engine &shared_engine() {
  static Engine *const engine = make_engine();
  return *engine;
}

Engine &usable_engine() {
  Engine &engine = shared_engine();
  if (engine.has_lost_threads())
    throw_error(CL_INVALID_OPERATION,
                "this process was made by fork, and the threads for commands stayed in its parent");
  return engine;
}

Place &place_for(Engine &engine, const kb::queue &native) {
  kb::graph_device wanted(native.device());
  wanted.context = native.context();
  // Commands are not spread over queues, and the driver takes any number.
  wanted.instances = SIZE_MAX / 2;
  static std::mutex adding;
  const std::lock_guard only_adder(adding);
  if (Place *known = find_place(engine, wanted))
    return *known;
  if (engine.places.size() == engine.most_places)
    throw_error(CL_OUT_OF_RESOURCES, "commands can use at most ", engine.most_places - 1,
                " pairs of an OpenCL context and a device");
  std::unique_ptr<Place> place;
  {
    const std::lock_guard driver(kb::detail::commands::driver_mutex());
    place = std::make_unique<Place>(engine.places.size(), wanted, 0, kb::queue_options::in_order);
  }
  place->reconfigures = false;
  if (place->driver.is_single_threaded)
    place->driver_mutex = &kb::detail::commands::driver_mutex();
  const Lock lock = engine.lock();
  place->threads.emplace_back(run_device_worker, std::ref(engine), std::ref(*place));
  return *engine.places.emplace_back(std::move(place));
}

void CommandLock::destroy_leftovers() {
  const auto leftovers = std::exchange(engine_.leftovers, {});
  unlock();
}

void collect_from_outside(Engine &engine, Place &place) {
  if (!place.driver.is_single_threaded)
    collect_commands(engine, place);
}

void wait_for_task(Engine &engine, Lock &lock, TaskRef which) {
  WatchedWait wait_for_change;
  while (which.task && which.is_unfinished()) {
    Task &task = *which.task;
    if (task.stage != Stage::queued || task.place->driver.is_single_threaded) {
      task.is_awaited = true;
      wait_for_change(engine, lock, which);
      continue;
    }
    Place &place = *task.place;
    const kb::event end = kb::event::borrow(task.event);
    cl_event handle = end.handle();
    lock.unlock();
    clWaitForEvents(1, &handle);
    engine.acquire(lock);
    collect_commands(engine, place);
    advance(engine);
    // A driver may return before the status of this command, or of an earlier one, shows the end.
    if (which.is_unfinished())
      engine.changed.wait_for(lock, 50us);
  }
}

Use use_of(const kb::detail::commands::use &given) {
  Use use{given.region, given.writes ? cl_uint{KB_ACCESS_READ_WRITE} : cl_uint{KB_ACCESS_READ},
          given.discards};
  if (kb::detail::commands::host_memory *host = given.region->host.get()) {
    use.discards |= !host->has_contents;
    host->has_contents |= given.writes;
  }
  return use;
}

} // namespace kernelbind::tasks

namespace kb::detail::commands {

std::recursive_mutex &driver_mutex() { return kernelbind::immortal<std::recursive_mutex>(); }

bool is_own_thread() { return is_host_worker_of(kernelbind::tasks::shared_engine()); }

bool is_ending() {
  return kernelbind::tasks::has_begun_exit || kernelbind::tasks::shared_engine().has_lost_threads();
}

} // namespace kb::detail::commands
