// The types of a module's parameters, as the rows of a kb_module_extension.
#pragma once

#include "emit/tables/values.hpp"
#include "ir/module.hpp"

#include <kernelbind/abi.h>

#include <map>

namespace kernelbind::emit {

/// Types that are laid out alike share a row, also between programs.
class TypeTables {
public:
  /// Call it for each kernel, in the order of the module's table.
  void add(const ir::Program &program, const ir::Kernel &kernel);

  Items<kb_type> types;
  Items<kb_member> members;
  std::vector<std::size_t> parameter_types, first_parameters;

private:
  std::size_t row_of(const ir::Program &program, ir::TypeId id);
  std::size_t describe(const ir::Program &program, const ir::Type &type);
  std::size_t scalar_row(ir::Scalar scalar, std::uint64_t size);
  std::size_t row(const Value<Integer> &kind, std::uint64_t size,
                  const std::vector<Row<kb_member>> &parts = {});

  std::map<const ir::Type *, std::size_t> by_type_;
  std::map<std::string, std::size_t> by_text_;
};

} // namespace kernelbind::emit
