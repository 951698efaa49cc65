// The data of commands, and the host's holds on it.
#include "tasks/commands/shared_engine.hpp"

#include <kernelbind/memory.h>

namespace kb::detail::commands {
namespace {

using namespace kernelbind::tasks;

/// Waits on the driver for what a hold will follow, so that no other thread need be woken.
void wait_for_users(Engine &engine, Lock &lock, const Region &region, bool writes) {
  std::vector<TaskRef> users;
  for (const Use *read = writes ? region.readers : nullptr; read; read = read->next)
    users.push_back({read->reader, read->reader->serial});
  if (region.writer)
    wait_for_task(engine, lock, {region.writer, region.writer->serial});
  for (const TaskRef &user : users)
    wait_for_task(engine, lock, user);
}

/// For the same reason, the calling thread makes the copy. If the region's writer is the last in
/// its queue, the copy goes behind it there, and one wait serves both.
void download_here(Engine &engine, Lock &lock, Region &region) {
  const Task *writer = region.writer;
  if (!region.owner || region.download || region.owner->driver.is_single_threaded)
    return;
  // A task that overlaps the region may have taken the place of a writer that is still running.
  if (!writer && region.open_uses > 0)
    return;
  if (writer && (writer->stage != Stage::queued || !writer->given_lane->is_plain ||
                 writer->given_lane->queued.back() != writer))
    return;
  Place &place = *region.owner;
  const kb::queue through = writer ? writer->given_lane->native : place.download_queue;
  cl_mem memory = region.copies[place.index].memory;
  note_download(engine, region);
  lock.unlock();
  const double start = now();
  std::exception_ptr failure;
  try {
    kb_transfer how{};
    how.queue = through.handle();
    how.blocking = CL_TRUE;
    check(kb_read_buffer(&how, memory, 0, region.extent.bytes(), region.host_data(false)));
  } catch (...) {
    failure = std::current_exception();
  }
  engine.acquire(lock);
  collect_commands(engine, place);
  end_transfer(engine, place, {&region, nullptr}, now() - start, std::move(failure));
  advance(engine);
}

} // namespace

data::data() {
  Engine &engine = shared_engine();
  const Lock lock = engine.lock();
  region_ = &engine.regions.add_unnamed();
  ++region_->references;
}

data::data(std::shared_ptr<host_memory> whole, std::size_t offset, std::size_t size) {
  Engine &engine = usable_engine();
  const Lock lock = engine.lock();
  if (!whole->address) {
    whole->address = engine.last_address + 1;
    engine.last_address += whole->size + 1;
  }
  region_ = &engine.regions.find_or_add(Extent{whole->address + offset, size, 1, size});
  ++region_->references;
  if (!region_->host)
    region_->host = std::move(whole);
}

data::~data() {
  if (is_ending())
    return;
  Engine &engine = shared_engine();
  const CommandLock lock(engine);
  // Its buffers are freed when the ends of its commands have been seen.
  if (region_->open_uses > 0)
    for (const auto &place : engine.places)
      collect_from_outside(engine, *place);
  release(engine, *region_);
  advance(engine);
}

void data::abandon() const {
  if (is_ending())
    return;
  const Lock lock = shared_engine().lock();
  region_->host->is_abandoned = true;
}

void data::keep_on(const queue &home, cl_mem given) const {
  Engine &engine = usable_engine();
  Place &place = home.handle()->place;
  Region &region = *region_;
  const Lock lock = engine.lock();
  Copy &copy = copy_on(engine, region, place);
  ++copy.pins;
  if (!given)
    return;
  copy.memory = retained(given);
  copy.identity = kb_new_identity();
  copy.is_resident = true;
  copy.recency = place.recency.insert(place.recency.end(), &region);
  place.used += region.extent.bytes();
  region.host->has_contents = true;
  make_owner(engine, region, place);
}

hold::hold(const use &wanted) : outcome_(std::make_shared<Outcome>()) {
  Engine &engine = usable_engine();
  CommandLock lock(engine);
  if (!wanted.discards)
    download_here(engine, lock, *wanted.region);
  wait_for_users(engine, lock, *wanted.region, wanted.writes);
  if (!wanted.discards)
    download_here(engine, lock, *wanted.region);
  outcome_->holds = true;
  task_ = &unused_task(engine);
  task_->outcome = outcome_.get();
  task_->places = the_host;
  task_->uses.push_back(use_of(wanted));
  ++engine.host_commands;
  add_task(engine, *task_);
  progress(engine);
  if (!outcome_->is_known)
    wake_watchers(engine);
  engine.changed.wait(lock, [&] { return outcome_->is_known; });
  if (const auto &known = outcome_->failure) {
    --engine.host_commands;
    failure = known->cause;
    is_failure_of_command = !known->is_copy;
  } else {
    engine.holds.emplace_back(task_, std::this_thread::get_id());
  }
}

hold::~hold() {
  Engine &engine = shared_engine();
  if (failure || engine.has_lost_threads())
    return;
  const CommandLock lock(engine);
  --engine.host_commands;
  std::erase_if(engine.holds, [&](const auto &each) { return each.first == task_; });
  finish(engine, *task_);
  advance(engine);
}

bool hold::has_followers() const {
  const Lock lock = shared_engine().lock();
  return !task_->successors.empty();
}

} // namespace kb::detail::commands
