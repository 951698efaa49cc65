// What is in branches that were off: kernels, which get no wrappers, and macros.
#pragma once

#include "frontend/advice/advice.hpp"
#include "frontend/flatten/flatten.hpp"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace kernelbind::frontend {

using Names = std::set<std::string_view>;

struct HiddenKernel {
  std::string_view name; ///< The kernel's, or that of a macro that makes kernels.
  Place place;
  /// Only for such a macro.
  std::optional<Names> macro_arguments;

  /// Names the kernel and the directive that hides it.
  std::string warning() const;
};

std::vector<HiddenKernel> find_hidden_kernels(const Trace &trace, const Flattened &flattened);

/// For a name that nothing declares, if a branch that was off defines it. Otherwise empty.
std::string advise_on_hidden_macro(std::string_view name, const Trace &trace,
                                   const AdviceContext &context);

} // namespace kernelbind::frontend
