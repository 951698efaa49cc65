// Asks the prover about launches of one kernel, by way of the frontend and the table's format.
#pragma once

#include "core/bounds/prover.hpp"
#include "ir/module.hpp"

namespace kernelbind::test {

class Trial {
public:
  /// The last kernel of `source` is the one that is launched.
  explicit Trial(const std::string &source, const std::vector<std::string> &flags = {},
                 bool has_other_builds = false);

  /// The refusal, or "". The first parameter has `elements`, and other pointers have plenty.
  std::string verdict(std::size_t elements) const;
  /// The fewest elements that the first parameter may have, or -1 if no number is enough.
  int needed() const;
  /// Why the first parameter's first gap is one, or "".
  std::string_view reason() const;

  bounds::Ranges ranges{kb_range1(16), kb_range1(4), {}};
  bounds::Prover::Rules rules{
      .refuses_reads = false, .has_uniform_groups = true, .most_group_items = 8};
  /// What each parameter that is passed by value starts with.
  std::vector<cl_int> value{10, 0, 0, 0};

private:
  ir::Program program_;
};

/// A kernel `k` with parameters `out`, `data` and `n`, whose body starts on line 2 and has `i` for
/// the global id. `before` is on line 1.
std::string kernel_with(const std::string &body, const std::string &before = "");

} // namespace kernelbind::test
