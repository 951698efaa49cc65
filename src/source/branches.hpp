// What the branches that were off could change, if a device's macros or other options turn them on.
#pragma once

#include "source/flatten.hpp"
#include "source/messages.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace kernelbind::source {

using Names = std::set<std::string_view>;

/// What code that was not parsed may do to a function's variables.
struct Doubt {
  Names names;                 ///< It may use these in any way.
  bool covers_all = false;     ///< It may use any.
  bool casts_pointers = false; ///< So it may cast `const` away.
};

struct HiddenKernel {
  std::string name;
  Place place;

  /// The directive that hides it. Empty if its whole file is included in such a branch.
  std::string condition() const;
};

class OffBranches {
public:
  OffBranches(const Trace &trace, const Flattened &flattened);

  /// For the function `name`, whose definition is `span` of the visit's file.
  Doubt doubt(std::string_view name, const Visit &visit, Span span) const;
  /// For a function whose body was not parsed at all.
  Doubt doubt_unparsed() const;

  const std::vector<HiddenKernel> &kernels() const { return kernels_; }

private:
  void read_macros(const File &file);
  void read_visit(const Visit &visit);
  void read_branch(const File &file, Span span, int depth);
  void spread_to_macros();
  void add_words(Doubt &doubt, std::string_view text) const;

  const Flattened &flattened_;
  /// Every definition of each macro, in whatever branch.
  std::map<std::string_view, std::vector<std::string_view>> macros_;
  /// Macros that have, or use one that has, a definition in a branch that was off.
  Names unsettled_macros_;
  /// What such branches mention outside of functions, and so may define in another way.
  Doubt file_scope_;
  std::vector<HiddenKernel> kernels_;
  std::set<std::tuple<const File *, std::size_t, std::size_t>> read_spans_;
  /// Whether any text of the program casts to a pointer.
  mutable std::optional<bool> casts_pointers_;
  bool any_off_ = false;
};

} // namespace kernelbind::source
