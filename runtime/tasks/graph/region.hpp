// A piece of data: who uses it, and where its contents are.
#pragma once

#include "tasks/graph/extent.hpp"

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
  std::uint64_t number = 0;
  Extent extent;
  /// It has no extent and is never moved: one of the user's own OpenCL objects, or the outside.
  bool is_foreign = false;
  cl_mem foreign = nullptr;
  /// Set once it is spoiled.
  kb::detail::object<cl_mem> kept;
  bool is_constant = false;
  std::set<Region *> overlaps;

  /// From handles, unfinished tasks, a download, and being spoiled.
  size_t references = 0;
  size_t open_uses = 0;
  /// The last task to write it, and a list of those that read it since, while they are unfinished.
  Task *writer = nullptr;
  Use *readers = nullptr;
  /// The failure that left its contents unknown.
  std::shared_ptr<const Failure> spoiled_by;

  /// By place. Empty until a device wants it.
  std::vector<Copy> copies;
  /// The device with the only good copy, or null if the host's memory is up to date.
  Place *owner = nullptr;
  const Place *last_writer_place = nullptr;
  bool is_leaving = false;
  /// Tasks to look at again when one of its transfers ends.
  std::vector<Task *> waiters;
};

/// Owns the regions, and knows which overlap.
class Regions {
public:
  Region &find_or_add(const Extent &extent);
  Region &find_or_add(cl_mem foreign);
  void remove(Region &region);

  /// Pairs that overlap. Each takes memory, and a sliding window makes very many.
  size_t overlap_count() const { return overlap_count_; }

private:
  /// By the bit width of their reach, which bounds how far before an address to look.
  std::map<unsigned, std::map<Extent, Region>> by_reach_;
  std::map<cl_mem, Region> foreign_;
  std::uint64_t count_ = 0;
  size_t overlap_count_ = 0;
};

} // namespace kernelbind::tasks
