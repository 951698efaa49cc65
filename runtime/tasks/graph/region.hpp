// A piece of data: who uses it, and where its contents are.
#pragma once

#include "tasks/graph/extent_index.hpp"

#include <kernelbind/detail/commands.hpp>

#include <array>
#include <list>
#include <map>
#include <set>
#include <vector>

namespace kernelbind::tasks {

struct TaskFailure;
struct Place;
struct Region;
struct Task;
struct Use;

/// Refers to a task that may have finished, and whose object may have been reused since.
struct TaskRef {
  Task *task;
  std::uint64_t serial;

  bool is_unfinished() const;
};

/// A region on one device.
struct Copy {
  /// Made by the device's thread, while the copy is pinned.
  cl_mem memory = nullptr;
  std::uint64_t identity = 0;
  /// It counts towards the device's budget, and `recency` is set.
  bool is_resident = false;
  bool is_valid = false;
  bool is_arriving = false;
  /// The admitted tasks that use it.
  unsigned pins = 0;
  /// The admitted and the planned tasks that use it.
  unsigned demand = 0;
  std::list<Region *>::iterator recency;
};

/// Overlapping regions exchange data through the host's memory, so at most one has an owner.
struct Region {
  /// What a search for overlaps can ask for. Constant copies outlast a wait, and others do not.
  enum State { being_written, being_read, owned, copied, copied_constant, poisoned, state_count };

  bool is(State state) const;
  /// Where its first byte is, for a copy from the host or to it.
  void *host_data(bool is_upload) const;

  std::uint64_t number = 0;
  Extent extent;
  /// For the data of commands, whose extent is no real address.
  std::shared_ptr<kb::detail::commands::host_memory> host;
  /// It has no extent and is never moved: one of the user's own OpenCL objects, or Engine::io.
  bool is_foreign = false;
  cl_mem foreign = nullptr;
  /// A reference to `foreign`, taken when it is poisoned.
  kb::detail::object<cl_mem> kept;
  bool is_constant = false;
  /// A task of the history uses it.
  bool is_recorded = false;

  /// For Regions: whether it is in each index, and that index's count of insertions when a
  /// search last found nothing to overlap this region.
  std::array<bool, state_count> is_indexed{};
  std::array<std::uint64_t, state_count> alone_at{};

  /// One for each handle, unfinished task and download, and one while it is poisoned.
  size_t references = 0;
  size_t open_uses = 0;
  /// The last task to write it, and a list of those that read it since, while they are unfinished.
  Task *writer = nullptr;
  Use *readers = nullptr;
  /// While it has readers: the writers of overlapping regions, which the next reader must follow.
  std::vector<TaskRef> overlapping_writers;
  /// The failure that left its contents undefined. Tasks that need them are cancelled.
  std::shared_ptr<const TaskFailure> poisoned_by;

  /// By place. Empty until a device wants it.
  std::vector<Copy> copies;
  /// The device with the only good copy, or null if the host's memory is up to date.
  Place *owner = nullptr;
  const Place *last_writer_place = nullptr;
  /// The numbers of its download that is under way, and of the last one of an overlapping region
  /// that it had to wait for. Zero for none.
  std::uint64_t download = 0, awaited_download = 0;
  /// Tasks to look at again when one of its transfers ends.
  std::vector<Task *> waiters;
};

/// Owns the regions, and finds those that overlap one.
///
/// An array may have any number of idle blocks, so each state has an index of its own. A region
/// stays in an index until a search finds it out of that state, which spares most tasks any change.
class Regions {
public:
  Region &find_or_add(const Extent &extent);
  Region &find_or_add(cl_mem foreign);
  /// A foreign one that stands for no OpenCL object.
  Region &add_unnamed();
  void remove(Region &region);

  /// Must be called whenever a region comes into a state.
  void note(Region &region, Region::State state) {
    if (!region.is_indexed[state])
      add_to_index(region, state);
  }
  void note_copy(Region &region) {
    note(region, region.is_constant ? Region::copied_constant : Region::copied);
  }

  /// The other regions that overlap it and are in a state.
  std::vector<Region *> overlapping(Region &region, Region::State state, size_t most = SIZE_MAX) {
    if (region.alone_at[state] == indexes_[state].insertions)
      return {};
    return search(region.extent, &region, state, most);
  }

  /// All that are in a state, but for empty ones.
  std::vector<Region *> all(Region::State state) {
    return search({0, SIZE_MAX, 1, SIZE_MAX}, nullptr, state, SIZE_MAX);
  }

private:
  struct Index {
    ExtentIndex<Region> extents;
    std::uint64_t insertions = 0;
  };

  void add_to_index(Region &region, Region::State state);
  std::vector<Region *> search(const Extent &extent, Region *self, Region::State state,
                               size_t most);

  std::map<Extent, Region> by_extent_;
  std::map<cl_mem, Region> foreign_;
  std::map<std::uint64_t, Region> unnamed_;
  std::array<Index, Region::state_count> indexes_;
  std::uint64_t count_ = 0;
};

} // namespace kernelbind::tasks
