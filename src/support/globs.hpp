// Patterns for names, with `*`, `?` and `[...]`.
#pragma once

#include <llvm/Support/GlobPattern.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace kernelbind::support {

class Globs {
public:
  /// `texts` must outlive this object. One that is malformed matches nothing.
  explicit Globs(std::span<const std::string> texts) : texts_(texts) {
    for (const std::string &text : texts)
      if (auto pattern = llvm::expectedToOptional(llvm::GlobPattern::create(text)))
        patterns_.push_back(std::move(*pattern));
  }

  bool are_well_formed() const { return patterns_.size() == texts_.size(); }

  bool match(const std::string &name) const {
    return std::ranges::any_of(patterns_, [&](const auto &each) { return each.match(name); });
  }

  /// Whether one of them is this very name.
  bool names(const std::string &name) const { return std::ranges::count(texts_, name) != 0; }

private:
  std::span<const std::string> texts_;
  std::vector<llvm::GlobPattern> patterns_;
};

} // namespace kernelbind::support
