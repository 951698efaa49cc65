// Whether a candidate's results are close enough to the first's.
#pragma once

#include "tasks/tuner/elements.hpp"

#include <optional>
#include <span>

namespace kernelbind::tasks {

using ByteSpan = std::span<const unsigned char>;

/// One piece of memory before the first candidate's run, after it, and after another's.
struct Results {
  ByteSpan start, expected, actual;
};

/// Each object is for one start and one set of expected results.
class Agreement {
public:
  Agreement(ElementLayout layout, double tolerance)
      : layout_(std::move(layout)), tolerance_(tolerance), typical_(layout_.parts.size()) {}

  /// How the actual results are wrong, or "".
  std::string difference(const Results &results);

private:
  bool agrees(const Results &results, size_t part, size_t at);
  double typical_size(const Results &results, size_t part);

  ElementLayout layout_;
  double tolerance_;
  /// By part. It takes a sort, so it is found when first needed.
  std::vector<std::optional<double>> typical_;
};

} // namespace kernelbind::tasks
