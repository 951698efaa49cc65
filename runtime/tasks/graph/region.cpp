#include "tasks/graph/region.hpp"

#include <bit>

namespace kernelbind::tasks {
namespace {

unsigned reach_class(const Extent &extent) {
  return static_cast<unsigned>(std::bit_width(extent.reach()));
}

} // namespace

Region &Regions::find_or_add(const Extent &extent) {
  const auto [entry, is_new] = by_reach_[reach_class(extent)].try_emplace(extent);
  Region &region = entry->second;
  if (!is_new)
    return region;
  region.number = ++count_;
  region.extent = extent;
  for (auto &[width, regions] : by_reach_) {
    const bool is_near_zero = width >= static_cast<unsigned>(std::bit_width(extent.start));
    const Extent earliest{.start = is_near_zero ? 0 : extent.start - (std::uintptr_t{1} << width)};
    for (auto other = regions.lower_bound(earliest);
         other != regions.end() && other->first.start < extent.start + extent.reach(); ++other)
      if (&other->second != &region && extent.overlaps(other->first)) {
        region.overlaps.insert(&other->second);
        other->second.overlaps.insert(&region);
      }
  }
  overlap_count_ += region.overlaps.size();
  return region;
}

Region &Regions::find_or_add(cl_mem foreign) {
  Region &region = foreign_[foreign];
  if (!region.foreign) {
    region.number = ++count_;
    region.is_foreign = true;
    region.foreign = foreign;
  }
  return region;
}

void Regions::remove(Region &region) {
  overlap_count_ -= region.overlaps.size();
  for (Region *other : region.overlaps)
    other->overlaps.erase(&region);
  // The keys are copied, as erasing destroys the region.
  if (cl_mem foreign = region.foreign) {
    foreign_.erase(foreign);
  } else {
    const Extent extent = region.extent;
    by_reach_[reach_class(extent)].erase(extent);
  }
}

} // namespace kernelbind::tasks
