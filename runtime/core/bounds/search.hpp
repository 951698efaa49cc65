// Looks for a work-item that makes an access at a given offset.
//
// It narrows the ids and counters by interval arithmetic, and halves them where that is not enough.
// An answer is always a single work-item for which the formula was computed exactly.
#pragma once

#include "formats/bounds/interval.hpp"

#include <optional>

namespace kernelbind::bounds {

/// One access, with the terms that it needs and no others.
class Search {
public:
  Search(const Formulas &formulas, const Access &access);

  /// Its terms without operands. Give each its values before the other calls.
  const std::vector<TermId> &inputs() const { return inputs_; }
  const Term &term(TermId id) const { return terms_[id]; }
  void set(TermId input, Interval values) { values_[input] = values; }
  /// Whether only the guard needs this input.
  bool is_only_in_guard(TermId input) const { return input > offset_; }
  /// Whether it depends on the size of the work-groups.
  bool uses_groups() const { return uses_groups_; }

  /// Computes the terms from the inputs, and returns the offsets of all work-items, guard or not.
  Interval start();

  /// An offset in `wanted` that is certain to be accessed. Without `wanted`, any number if the
  /// access is certain. It gives up after `tries` ranges, and lowers `tries` by those it took.
  std::optional<std::int64_t> find(std::optional<Interval> wanted, int &tries);

  std::size_t size() const { return terms_.size(); }

private:
  using Box = std::vector<Interval>;

  TermId copy(const Formulas &formulas, TermId id, std::vector<TermId> &copies);
  TermId add(const Term &term);
  TermId input(Op op, std::uint32_t dimension);
  Interval unfitted(const Term &term) const;
  bool narrow(Box &box);
  bool narrow_operands(TermId id);
  bool require(TermId id, Interval values);
  bool is_witness(const Box &box, std::int64_t Interval::*end);
  bool search(Box box, int &tries);

  std::vector<Term> terms_;
  std::vector<TermId> inputs_;
  /// The inputs that differ between work-items or iterations, and the other terms that do.
  std::vector<TermId> variables_, dependents_;
  TermId offset_, guard_;
  bool uses_groups_ = false;

  std::vector<Interval> values_;
  /// Whether every answer needs the term to be defined, so that it may narrow its operands.
  std::vector<char> is_required_;
  Box whole_;
  std::optional<Interval> wanted_;
};

} // namespace kernelbind::bounds
