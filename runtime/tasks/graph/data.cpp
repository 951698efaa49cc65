// Where data is, and the copies that bring it to a task.
#include "tasks/graph/engine.hpp"

namespace kernelbind::tasks {
namespace {

bool is_used_by(const Task &task, const Region &region) {
  return std::ranges::find(task.uses, &region, &Use::region) != task.uses.end();
}

/// Drops the least recently used copies. Returns the bytes that are free only after a download.
size_t evict(Engine &engine, Place &place, const Task &task, size_t needed) {
  size_t leaving = 0;
  place.evicting_for = task.serial;
  place.eviction = 0;
  for (auto next = place.recency.begin();
       next != place.recency.end() && place.used - leaving + needed > place.room;) {
    Region &region = **next++;
    if (region.copies[place.index].pins > 0 || is_used_by(task, region))
      continue;
    if (region.owner == &place) {
      start_download(engine, region);
      place.eviction = std::max(place.eviction, region.download);
      leaving += region.extent.bytes();
    } else {
      ++place.statistics.evictions;
      drop_copy(place, region);
    }
  }
  return leaving;
}

void invalidate(Region &region) {
  for (Copy &copy : region.copies)
    copy.is_valid = false;
  region.owner = nullptr;
}

/// Returns a region to wait for, if the host's memory under `use` lacks what others have written.
Region *gather_overlaps(Engine &engine, const Use &use) {
  Region &region = *use.region;
  // Another task has started the downloads already.
  if (region.awaited_download)
    if (const auto found = engine.downloads.find(std::exchange(region.awaited_download, 0));
        found != engine.downloads.end()) {
      region.awaited_download = found->first;
      return found->second;
    }
  Region *awaited = nullptr;
  for (Region *other : engine.regions.overlapping(region, Region::owned)) {
    if (use.discards && !other->download && region.extent.covers(other->extent)) {
      invalidate(*other);
      continue;
    }
    start_download(engine, *other);
    // A device's downloads end in order, so waiting for the last spares a search after each.
    if (other->download > region.awaited_download) {
      region.awaited_download = other->download;
      awaited = other;
    }
  }
  return awaited;
}

/// Takes the next step in bringing one region. Returns a region to wait for, or null if it is here.
Region *fetch(Engine &engine, Task &task, const Use &use) {
  Region &region = *use.region;
  Place &place = *task.place;
  if (region.is_foreign || use.access == KB_ACCESS_NONE)
    return nullptr;
  if (Region *awaited = gather_overlaps(engine, use))
    return awaited;
  if (region.download && use.writes())
    return &region;
  if (region.owner && region.owner != &place) {
    if (!use.discards) {
      start_download(engine, region);
      return &region;
    }
    // This must happen now, or an eviction could write the old contents over the new.
    invalidate(region);
  }
  if (place.is_host() || use.discards)
    return nullptr;
  Copy &copy = region.copies[place.index];
  if (copy.is_valid)
    return nullptr;
  if (!std::exchange(copy.is_arriving, true)) {
    place.transfers.push_back({&region, &task});
    place.wake_one();
  }
  return &region;
}

Region *arriving_region(const Task &task) {
  for (const Use &use : task.uses)
    if (!use.region->is_foreign && use.region->copies[task.place->index].is_arriving)
      return use.region;
  return nullptr;
}

void end_upload(Engine &engine, Place &place, const Transfer &transfer,
                std::exception_ptr failure) {
  Copy &copy = transfer.region->copies[place.index];
  copy.is_arriving = false;
  copy.is_valid = !failure;
  if (failure) {
    transfer.requester->last_error = std::move(failure);
  } else {
    engine.regions.note_copy(*transfer.region);
    ++place.statistics.uploads;
    place.statistics.uploaded_bytes += transfer.region->extent.bytes();
  }
}

void end_download(Engine &engine, Place &place, Region &region, std::exception_ptr cause) {
  engine.downloads.erase(std::exchange(region.download, 0));
  region.owner = nullptr;
  if (!cause) {
    ++place.statistics.downloads;
    place.statistics.downloaded_bytes += region.extent.bytes();
  } else if (!region.poisoned_by) {
    const auto failure = std::make_shared<const TaskFailure>(
        TaskFailure{engine.submitted + 1, "copy to the host", place.name, std::move(cause), true});
    invalidate(region);
    record_failure(engine, failure);
    poison(engine, region, failure);
  }
  if (engine.downloads.empty())
    engine.changed.notify_all();
}

} // namespace

size_t bytes_of(const Task &task) {
  size_t bytes = 0;
  for (const Use &use : task.uses)
    bytes += use.region->extent.bytes();
  return bytes;
}

Copy &copy_on(const Engine &engine, Region &region, const Place &place) {
  // Threads use a copy without the lock, so the list has room for any later place from the start.
  if (region.copies.size() <= place.index) {
    region.copies.reserve(engine.most_places);
    region.copies.resize(engine.places.size());
  }
  return region.copies[place.index];
}

bool reserve_memory(Engine &engine, Place &place, Task &task) {
  if (place.is_host())
    return true;
  size_t needed = 0;
  for (const Use &use : task.uses)
    if (!use.region->is_foreign && !use.region->copies[place.index].is_resident)
      needed += use.region->extent.bytes();
  if (place.used + needed > place.room) {
    if (place.evicting_for == task.serial && engine.downloads.contains(place.eviction))
      return false;
    const size_t leaving = evict(engine, place, task, needed);
    // A task that is alone may go beyond the room, as it is known to fit the budget.
    if (place.used + needed > place.room && (place.admitted > 0 || leaving > 0))
      return false;
  }
  for (const Use &use : task.uses) {
    if (use.region->is_foreign)
      continue;
    Copy &copy = use.region->copies[place.index];
    ++copy.pins;
    if (std::exchange(copy.is_resident, true))
      place.recency.splice(place.recency.end(), place.recency, copy.recency);
    else
      copy.recency = place.recency.insert(place.recency.end(), use.region);
  }
  place.used += needed;
  place.statistics.peak_bytes = std::max<std::uint64_t>(place.statistics.peak_bytes, place.used);
  return true;
}

void stage(Engine &engine, Task &task) {
  task.stage = Stage::staging;
  Region *awaited = nullptr;
  if (task.last_error) {
    awaited = arriving_region(task);
  } else {
    for (const Use &use : task.uses)
      if (Region *region = fetch(engine, task, use); region && (!awaited || region->download))
        awaited = region;
  }

  if (awaited) {
    awaited->waiters.push_back(&task);
  } else if (task.last_error) {
    recover(engine, task);
  } else if (task.outcome) {
    commit_writes(engine, task);
    if (!task.outcome->holds || poisoned_input(engine, task))
      return finish(engine, task);
    task.outcome->is_known = true;
    engine.changed.notify_all();
  } else if (poisoned_input(engine, task)) {
    withdraw(engine, task);
  } else {
    if (task.place->is_host())
      commit_writes(engine, task);
    task.stage = Stage::runnable;
    if (task.is_claimed)
      return;
    task.place->runnable.push_back(&task);
    task.place->wake_for(task);
  }
}

void commit_writes(Engine &engine, Task &task) {
  for (const Use &use : task.uses) {
    Region &region = *use.region;
    if (!use.writes() || region.is_foreign)
      continue;
    invalidate(region);
    region.last_writer_place = task.outcome ? nullptr : task.place;
    for (Region *other : engine.regions.overlapping(region, Region::copied))
      invalidate(*other);
    for (Region *other : engine.regions.overlapping(region, Region::copied_constant))
      invalidate(*other);
    if (!task.place->is_host())
      make_owner(engine, region, *task.place);
  }
}

void make_owner(Engine &engine, Region &region, Place &place) {
  region.owner = &place;
  region.copies[place.index].is_valid = true;
  engine.regions.note(region, Region::owned);
  engine.regions.note_copy(region);
}

void note_download(Engine &engine, Region &region) {
  region.download = ++engine.last_download;
  ++region.references;
  engine.downloads.emplace(region.download, &region);
}

void start_download(Engine &engine, Region &region) {
  if (!region.owner || region.download)
    return;
  note_download(engine, region);
  region.owner->transfers.push_back({&region, nullptr});
  region.owner->wake_one();
}

void end_transfer(Engine &engine, Place &place, const Transfer &transfer, double seconds,
                  std::exception_ptr failure) {
  Region &region = *transfer.region;
  if (!failure)
    (transfer.requester ? place.up : place.down).add(region.extent.bytes(), seconds);
  if (transfer.requester)
    end_upload(engine, place, transfer, std::move(failure));
  else
    end_download(engine, place, region, std::move(failure));
  for (Task *task : std::exchange(region.waiters, {}))
    stage(engine, *task);
  if (!transfer.requester)
    release(engine, region);
}

void release(Engine &engine, Region &region) {
  if (--region.references > 0)
    return;
  if (region.owner && !engine.is_cancelling && !(region.host && region.host->is_abandoned))
    return start_download(engine, region);
  for (size_t index = 0; index < region.copies.size(); ++index)
    if (region.copies[index].is_resident)
      drop_copy(*engine.places[index], region);
  if (region.host)
    engine.leftovers.push_back(std::move(region.host));
  engine.history.forget(region);
  engine.regions.remove(region);
}

void drop_copy(Place &place, Region &region) {
  Copy &copy = region.copies[place.index];
  place.recency.erase(copy.recency);
  place.used -= region.extent.bytes();
  copy.is_resident = copy.is_valid = false;
  if (region.owner == &place)
    region.owner = nullptr;
  if (copy.memory) {
    place.garbage.push_back(std::exchange(copy.memory, nullptr));
    place.wake_one();
  }
}

} // namespace kernelbind::tasks
