// What the branches that were off could change, if a device's macros or other options turn them on.
#pragma once

#include "source/flatten.hpp"
#include "source/messages.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace kernelbind::source {

using Names = std::set<std::string_view>;

/// What code that was not parsed may do to a function's variables.
struct Doubt {
  Names names;              ///< It may use these in any way.
  bool covers_all = false;  ///< It may use any.
  bool drops_const = false; ///< It may make a pointer through which const memory can be written.
};

struct HiddenKernel {
  std::string_view name; ///< The kernel's, or that of a macro that makes kernels.
  Place place;
  /// Only for such a macro.
  std::optional<Names> macro_arguments;

  /// Names the kernel and the directive that hides it.
  std::string warning() const;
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
  void read_branch(const File &file, Span span, int depth, const Names &kernel_words);
  Names with_macros_that_use(Names names) const;
  void add_words(Doubt &doubt, std::string_view text) const;
  bool may_drop_const(std::string_view text) const;

  std::vector<const File *> files_;
  /// Every definition of each macro, in whatever branch.
  std::map<std::string_view, std::vector<std::string_view>> macros_;
  /// Macros that have, or use one that has, a definition in a branch that was off.
  Names unsettled_macros_;
  /// What such branches mention outside of functions, and so may define in another way.
  Doubt file_scope_;
  std::vector<HiddenKernel> kernels_;
  bool any_off_ = false;

  // Each takes a pass over all files, which few programs need.
  mutable std::optional<Names> pointer_types_;
  mutable std::optional<bool> program_drops_const_;
};

} // namespace kernelbind::source
