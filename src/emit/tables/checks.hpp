// OpenCL C that compiles only where the device's compiler agrees with the host's wrappers. The
// runtime appends it to the source, so a macro that changes a signature or a layout is found by the
// build itself, without a launch. Where the runtime defines KB_OTHER_MACROS, a buffer may have
// another vector width. Under KB_UNFORESEEN_MACROS, an exported number may have another value.
#pragma once

#include "ir/module.hpp"

#include <llvm/ADT/DenseSet.h>

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::emit {

struct Check {
  std::string subject;
  std::string text;
};

class ProgramChecks {
public:
  explicit ProgramChecks(const ir::Program &program);

  /// Adds the checks that a kernel needs, and returns their indices in all().
  std::set<std::size_t> add(const ir::Kernel &kernel);

  const std::vector<Check> &all() const { return checks_; }

private:
  using Visited = llvm::SmallDenseSet<ir::TypeId, 16>;

  void add_type(ir::TypeId id, Visited &visited, std::set<std::size_t> &indices);
  void add_exports(std::set<std::size_t> &indices);
  std::size_t add_check(std::string subject, std::string text);

  const ir::Program &program_;
  std::optional<std::size_t> export_check_;
  std::set<std::string_view> final_macros_;
  std::vector<Check> checks_;
  std::map<ir::TypeId, std::size_t> type_checks_;
};

} // namespace kernelbind::emit
