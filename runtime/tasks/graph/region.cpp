#include "tasks/graph/region.hpp"

namespace kernelbind::tasks {

bool Region::is(State state) const {
  switch (state) {
  case being_written:
    return writer;
  case being_read:
    return readers;
  case owned:
    return owner;
  case copied:
  case copied_constant:
    return is_constant == (state == copied_constant) &&
           std::ranges::any_of(copies, &Copy::is_valid);
  default:
    return poisoned_by != nullptr;
  }
}

void *Region::host_data(bool is_upload) const {
  if (!host)
    return extent.data();
  std::byte *whole = is_upload ? const_cast<std::byte *>(host->for_reading())
                               : host->for_writing(extent.bytes() < host->size);
  return whole + (extent.start - host->address);
}

Region &Regions::find_or_add(const Extent &extent) {
  const auto [entry, is_new] = by_extent_.try_emplace(extent);
  Region &region = entry->second;
  if (is_new) {
    region.number = ++count_;
    region.extent = extent;
  }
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

Region &Regions::add_unnamed() {
  Region &region = unnamed_[++count_];
  region.number = count_;
  region.is_foreign = true;
  return region;
}

void Regions::remove(Region &region) {
  for (size_t state = 0; state < Region::state_count; ++state)
    if (region.is_indexed[state])
      indexes_[state].extents.erase(region.extent);
  // The keys are copied, as erasing destroys the region.
  if (cl_mem foreign = region.foreign) {
    foreign_.erase(foreign);
  } else if (const std::uint64_t number = region.number; region.is_foreign) {
    unnamed_.erase(number);
  } else {
    const Extent extent = region.extent;
    by_extent_.erase(extent);
  }
}

void Regions::add_to_index(Region &region, Region::State state) {
  region.is_indexed[state] = true;
  indexes_[state].extents.insert(region.extent, &region);
  ++indexes_[state].insertions;
}

std::vector<Region *> Regions::search(const Extent &extent, Region *self, Region::State state,
                                      size_t most) {
  std::vector<Region *> found, stale;
  indexes_[state].extents.search(extent, [&](Region *other) {
    if (other != self)
      (other->is(state) ? found : stale).push_back(other);
    return found.size() < most;
  });
  for (Region *other : stale) {
    other->is_indexed[state] = false;
    indexes_[state].extents.erase(other->extent);
  }
  if (self && found.empty())
    self->alone_at[state] = indexes_[state].insertions;
  return found;
}

} // namespace kernelbind::tasks
