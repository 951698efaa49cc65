// A kernel's bounds in words, for both forms of `inspect`.
#pragma once

#include "ir/module.hpp"

namespace kernelbind::emit {

struct DescribedAccess {
  std::string target; ///< A parameter, or a variable in local memory.
  bool is_write;
  ir::Location location;
  /// As in `out[global_id(0)]`. Empty if there is no formula.
  std::string place;
  /// When the access is made. Empty if always.
  std::string condition;
  /// Why there is no formula.
  std::string_view reason;
};

/// In the order of their targets.
std::vector<DescribedAccess> describe_accesses(const ir::Program &program,
                                               const ir::Kernel &kernel);

} // namespace kernelbind::emit
