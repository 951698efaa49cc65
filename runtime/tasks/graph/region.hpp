// A piece of data: who uses it, and where its contents are.
#pragma once

#include "tasks/graph/extent_index.hpp"

#include <array>
#include <list>
#include <map>
#include <set>
#include <vector>

namespace kernelbind::tasks {

struct Failure;
struct Place;
struct Region;
struct Task;
struct Use;

/// A task that may have finished, and its memory been used again.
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
  /// The same and the planned ones, which will bring it here.
  unsigned demand = 0;
  std::list<Region *>::iterator recency;
};

/// Regions that overlap meet through the host's memory, so at most one of them has an owner.
struct Region {
  /// What overlapping regions ask of it. The two kinds of copy are apart as a wait ends only one.
  enum State { being_written, being_read, owned, copied, copied_constant, spoiled, state_count };

  bool is(State state) const;

  std::uint64_t number = 0;
  Extent extent;
  /// It has no extent and is never moved: one of the user's own OpenCL objects, or the outside.
  bool is_foreign = false;
  cl_mem foreign = nullptr;
  /// Set once it is spoiled.
  kb::detail::object<cl_mem> kept;
  bool is_constant = false;
  /// A task of the history uses it.
  bool is_recorded = false;

  /// For Regions: whether it is in each index, and how many insertions that had seen when it last
  /// had nothing to overlap this.
  std::array<bool, state_count> is_indexed{};
  std::array<std::uint64_t, state_count> alone_at{};

  /// From handles, unfinished tasks, a download, and being spoiled.
  size_t references = 0;
  size_t open_uses = 0;
  /// The last task to write it, and a list of those that read it since, while they are unfinished.
  Task *writer = nullptr;
  Use *readers = nullptr;
  /// While it has readers: what the next one must follow for the writes to regions that overlap it.
  std::vector<TaskRef> overlapping_writers;
  /// The failure that left its contents unknown.
  std::shared_ptr<const Failure> spoiled_by;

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
  std::array<Index, Region::state_count> indexes_;
  std::uint64_t count_ = 0;
};

} // namespace kernelbind::tasks
