// Finds the extents that overlap a given one, without looking at many that do not.
#pragma once

#include "tasks/graph/extent.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>
#include <vector>

namespace kernelbind::tasks {

/// Extents are grouped by the bit width of their reach, which bounds how far before an address one
/// can start. That is enough for those without gaps. The columns of a matrix all reach across each
/// other, so extents with gaps that lie at about one address are also sorted by column.
template <class Value>
class ExtentIndex {
public:
  /// The extent must not be there already. An empty one overlaps nothing, and is not kept.
  void insert(const Extent &extent, Value *value) {
    if (extent.bytes() == 0)
      return;
    Group &group = groups_[width_of(extent.reach())];
    if (extent.is_contiguous()) {
      group.runs.emplace(extent, value);
      return;
    }
    Band &band = group.bands[band_of(extent)];
    band.begin = std::min(band.begin, extent.start);
    band.end = std::max(band.end, extent.end());
    band.by_column.emplace(column_of(extent), value);
  }

  void erase(const Extent &extent) {
    if (extent.bytes() == 0)
      return;
    const auto group = groups_.find(width_of(extent.reach()));
    auto &[runs, bands] = group->second;
    if (extent.is_contiguous()) {
      runs.erase(extent);
    } else {
      const auto band = bands.find(band_of(extent));
      band->second.by_column.erase(column_of(extent));
      if (band->second.by_column.empty())
        bands.erase(band);
    }
    if (runs.empty() && bands.empty())
      groups_.erase(group);
  }

  /// Calls `visit` once for each value whose extent overlaps, until it returns false.
  void search(const Extent &wanted, auto visit) const {
    if (wanted.bytes() == 0)
      return;
    for (const auto &[width, group] : groups_)
      if (!search_runs(group, width, wanted, visit) || !search_bands(group, width, wanted, visit))
        return;
  }

private:
  /// The start without the bits of the group's width, the pitch, and the bit width of a row.
  using BandKey = std::tuple<std::uintptr_t, size_t, unsigned>;
  using Column = std::pair<size_t, Extent>;

  struct Band {
    /// No member lies outside.
    std::uintptr_t begin = UINTPTR_MAX, end = 0;
    std::map<Column, Value *> by_column;
  };
  struct Group {
    std::map<Extent, Value *> runs;
    std::map<BandKey, Band> bands;
  };

  /// The size is at most two to this power.
  static unsigned width_of(size_t size) { return static_cast<unsigned>(std::bit_width(size - 1)); }
  static size_t most_of(unsigned width) { return size_t{1} << width; }
  static Column column_of(const Extent &extent) { return {extent.start % extent.pitch, extent}; }
  static BandKey band_of(const Extent &extent) {
    return {extent.start >> width_of(extent.reach()), extent.pitch, width_of(extent.row_bytes)};
  }
  /// The first address at which a member of a group can start, and still hold `address`.
  static std::uintptr_t earliest(std::uintptr_t address, unsigned width) {
    return address - std::min(address, most_of(width) - 1);
  }

  static bool search_runs(const Group &group, unsigned width, const Extent &wanted, auto &visit) {
    auto run = group.runs.lower_bound({.start = earliest(wanted.start, width)});
    while (run != group.runs.end() && run->first.start < wanted.end()) {
      const auto &[extent, value] = *run++;
      if (wanted.overlaps(extent)) {
        if (!visit(value))
          return false;
        continue;
      }
      // It may be the first of many in a gap between two rows.
      const std::uintptr_t next = earliest(wanted.row(wanted.row_from(extent.start)).start, width);
      if (next > extent.start)
        run = group.runs.lower_bound({.start = next});
    }
    return true;
  }

  static bool search_bands(const Group &group, unsigned width, const Extent &wanted, auto &visit) {
    const std::uintptr_t last = (wanted.end() - 1) >> width;
    for (auto entry = group.bands.lower_bound({earliest(wanted.start, width) >> width, 0, 0});
         entry != group.bands.end() && std::get<0>(entry->first) <= last; ++entry) {
      const auto &[key, band] = *entry;
      if (wanted.start >= band.end || wanted.end() <= band.begin)
        continue;
      const bool has_same_columns = wanted.is_contiguous() || wanted.pitch == std::get<1>(key);
      if (!(has_same_columns ? search_columns(key, band, wanted, visit)
                             : search_each_row(key, band, wanted, visit)))
        return false;
    }
    return true;
  }

  /// Looks only in the columns of the first row.
  static bool search_columns(const BandKey &key, const Band &band, const Extent &wanted,
                             auto &visit) {
    const auto scan = [&](size_t from, size_t to) {
      for (auto entry = band.by_column.lower_bound({from, {}});
           entry != band.by_column.end() && entry->first.first < to; ++entry)
        if (wanted.overlaps(entry->first.second) && !visit(entry->second))
          return false;
      return true;
    };
    const size_t pitch = std::get<1>(key), before = most_of(std::get<2>(key)) - 1;
    if (wanted.row_bytes >= pitch || before + wanted.row_bytes >= pitch)
      return scan(0, pitch);
    // A matrix need not start at a multiple of its pitch, so its columns wrap round.
    const size_t from = (wanted.start % pitch + pitch - before) % pitch;
    const size_t to = from + before + wanted.row_bytes;
    return scan(from, to) && (to <= pitch || scan(0, to - pitch));
  }

  static bool search_each_row(const BandKey &key, const Band &band, const Extent &wanted,
                              auto &visit) {
    std::vector<Value *> found;
    const auto collect = [&](Value *value) {
      found.push_back(value);
      return true;
    };
    for (size_t row = wanted.row_from(band.begin);
         row < wanted.rows && wanted.row(row).start < band.end; ++row)
      search_columns(key, band, wanted.row(row), collect);
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return std::ranges::all_of(found, visit);
  }

  std::map<unsigned, Group> groups_;
};

} // namespace kernelbind::tasks
