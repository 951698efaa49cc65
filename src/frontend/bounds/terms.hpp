// Makes the terms of one kernel's formulas. Equal terms get one id, and constants are folded.
#pragma once

#include "formats/bounds/interval.hpp"
#include "ir/bounds.hpp"

#include <llvm/ADT/DenseMap.h>

#include <optional>

namespace kernelbind::frontend {

using bounds::Op;
using bounds::TermId;
using ir::Obstacle;

class Terms {
public:
  /// The constants zero and one.
  static constexpr TermId no = 0, yes = 1;
  using Replacements = llvm::DenseMap<TermId, TermId>;

  Terms() { clear(); }
  void clear();
  std::size_t size() const { return nodes_.size(); }
  /// A copy, as making a term may move the others.
  bounds::Term operator[](TermId id) const { return nodes_[id].term; }

  TermId unknown(Obstacle obstacle);
  TermId constant(std::int64_t value);
  TermId leaf(Op op, bounds::Type type, std::uint32_t first = 0, std::uint32_t second = 0);
  /// A counter or a carried variable that is like no other.
  TermId fresh(Op op, bounds::Type type);
  TermId make(Op op, bounds::Type type, TermId a, TermId b = no, TermId c = no);

  TermId convert(bounds::Type type, TermId a) { return make(Op::convert, type, a); }
  TermId add(TermId a, TermId b) { return make(Op::add, bounds::wide, a, b); }
  TermId subtract(TermId a, TermId b) { return make(Op::subtract, bounds::wide, a, b); }
  TermId multiply(TermId a, TermId b) { return make(Op::multiply, bounds::wide, a, b); }
  TermId less(TermId a, TermId b) { return make(Op::less, bounds::boolean, a, b); }
  TermId equal(TermId a, TermId b) { return make(Op::equal, bounds::boolean, a, b); }
  TermId negation(TermId a) { return make(Op::negation, bounds::boolean, a); }
  TermId both(TermId a, TermId b) { return make(Op::both, bounds::boolean, a, b); }
  TermId either(TermId a, TermId b) { return make(Op::either, bounds::boolean, a, b); }
  TermId select(TermId condition, TermId a, TermId b);
  /// Whether it is not zero.
  TermId truth(TermId a);

  std::optional<std::int64_t> value_of(TermId id) const;
  /// Whether some launch may define it, and not as false.
  bool may_hold(TermId id) const { return nodes_[id].may_hold; }
  /// That of an unknown term in it.
  std::optional<Obstacle> obstacle_in(TermId id) const { return nodes_[id].obstacle; }
  /// Whether it holds `first`, or a fresh term that was made later.
  bool depends_on(TermId id, TermId first) const { return nodes_[id].newest >= first; }

  /// `replacements` has no term older than `first`. It also gets all that is worked out from them.
  TermId substitute(TermId id, TermId first, Replacements &replacements);

private:
  struct Node {
    bounds::Term term;
    TermId newest = 0;
    unsigned depth = 0;
    std::optional<Obstacle> obstacle = {};
    bool may_hold = true, may_fail = true;
  };

  TermId intern(const bounds::Term &term);
  Node describe(const bounds::Term &term) const;
  std::optional<TermId> simplify(Op op, bounds::Type type, TermId a, TermId b, TermId c);

  std::vector<Node> nodes_;
  llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, TermId> ids_;
};

} // namespace kernelbind::frontend
