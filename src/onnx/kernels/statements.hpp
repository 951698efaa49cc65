// Writes the statements that compute and store expressions. Each subexpression gets a name once in
// a block, and is computed outside the loops whose variables it does not depend on.
#pragma once

#include "onnx/kernels/schedule.hpp"
#include "onnx/kernels/spelling.hpp"

#include <set>

namespace kernelbind::onnx {

/// A pointer to an element of a storage.
struct Pointer {
  std::string name;
  std::int64_t offset = 0;
};

class Statements {
public:
  /// `buffers` has each storage that is read or written.
  Statements(const Schedule &schedule, std::map<StoragePtr, Pointer> buffers)
      : schedule_(schedule), buffers_(std::move(buffers)) {}

  void line(const std::string &statement);
  /// Writes `head {`, what `body` writes, and `}`.
  void block(const std::string &head, const std::function<void()> &body);
  /// Declares variables as the digits of `number`, and returns the last one's name. That one moves
  /// in steps of `width`.
  std::string decode(const Point &variables, const std::string &number, int width);
  /// Until the block ends, the variable has this name, and stands for `width` values from it on.
  void bind(const Index &variable, const std::string &name, int width);

  /// Computes the loop's reductions, and stores it at each inner point. On a GPU, `member` must be
  /// the work-item's number in its team, and `is_active` whether its task exists.
  void store(const Loop &loop, const StoragePtr &output);

  std::string text;
  std::size_t local_bytes = 0;  ///< Of the array `totals`, which each reduction uses in turn.
  std::set<std::string> macros; ///< The definitions that the text needs.

private:
  struct Scope {
    std::map<Expr, std::string> names;
    Expr lane_variable;
    int width = 1;
  };

  Lanes lanes_of(const Expr &expr) const;
  std::string fresh_name(char letter);
  std::string declare(Lanes type, const std::string &initial);
  /// The name or literal that holds it, in its own lanes.
  std::string value(const Expr &expr);
  std::string widened(const Expr &expr, int width);
  std::string computed(const Expr &expr);
  std::string applied(const Function &function, Lanes type, std::vector<std::string> operands);
  /// Of an index that has a stride along the lanes.
  std::string first_lane(const Index &index);
  /// One access for all the lanes if they are neighbours, and else one for each.
  std::vector<Access> accesses(const StoragePtr &storage, Index place, int width);
  void store_point(const Loop &loop, const StoragePtr &output);

  /// Calls `body` at the points of some variables that fall to this work-item.
  void for_each_point(const Point &variables, const std::vector<Expr> &needed,
                      const std::function<void()> &body);
  void hoist(const std::vector<Expr> &needed);
  int inner_width(const Index &variable) const;
  std::string reduced(const Expr &reduction);
  void join_team(const Function &function, Lanes type, const std::string &total);

  const Schedule &schedule_;
  const std::map<StoragePtr, Pointer> buffers_;
  Scope scope_;
  int depth_ = 1, name_count_ = 0;
};

} // namespace kernelbind::onnx
