// The index of extents, against comparing them byte by byte.
#include "support/catch.hpp"
#include "tasks/graph/extent_index.hpp"

#include <bitset>
#include <random>

namespace kernelbind::tasks {
namespace {

using ByteSet = std::bitset<1024>;

ByteSet bytes_in(const Extent &extent) {
  ByteSet bytes;
  for (size_t row = 0; row < extent.rows; ++row)
    for (size_t column = 0; column < extent.row_bytes; ++column)
      bytes.set(extent.start + row * extent.pitch + column);
  return bytes;
}

Extent random_extent(std::mt19937 &random) {
  const size_t pitch = std::array{7U, 16U, 16U, 40U}[random() % 4];
  const size_t row_bytes = random() % (random() % 2 ? 4 : pitch + 1);
  const size_t start = random() % 500, rows = 1 + random() % 12;
  return Extent::of({reinterpret_cast<void *>(start), row_bytes, rows, pitch});
}

} // namespace

TEST_CASE("the index finds exactly the extents that share a byte") {
  std::mt19937 random(1);
  std::map<Extent, ByteSet> kept;
  ExtentIndex<ByteSet> index;
  for (int step = 0; step < 3000; ++step) {
    CAPTURE(step);
    const Extent extent = random_extent(random);
    const ByteSet bytes = bytes_in(extent);
    std::vector<const ByteSet *> expected, found;
    bool is_covering_right = true;
    for (const auto &[other, theirs] : kept) {
      if ((bytes & theirs).any())
        expected.push_back(&theirs);
      is_covering_right &= !extent.covers(other) || (theirs & ~bytes).none();
    }
    REQUIRE(is_covering_right);
    index.search(extent, [&](const ByteSet *each) {
      found.push_back(each);
      return true;
    });
    std::ranges::sort(expected);
    std::ranges::sort(found);
    REQUIRE(found == expected);

    if (const auto [entry, is_new] = kept.emplace(extent, bytes); is_new && bytes.any())
      index.insert(extent, &entry->second);
    if (kept.size() > 100) {
      const auto gone = std::next(kept.begin(), static_cast<int>(random() % kept.size()));
      index.erase(gone->first);
      kept.erase(gone);
    }
  }
}

} // namespace kernelbind::tasks
