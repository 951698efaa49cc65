// The types of a module's parameters, as the rows of a kb_module_extension.
#pragma once

#include "ir/module.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace kernelbind::emit {

/// Types that are laid out alike share a row, also between programs.
class TypeTables {
public:
  /// Call it for each kernel, in the order of the module's table.
  void add(const ir::Program &program, const ir::Kernel &kernel);

  std::string type_rows, member_rows;
  std::vector<std::size_t> parameter_types, first_parameters;

private:
  struct Member {
    std::size_t type;
    std::uint64_t offset, count;
  };

  std::size_t row_of(const ir::Program &program, ir::TypeId id);
  std::size_t describe(const ir::Program &program, const ir::Type &type);
  std::size_t scalar_row(ir::Scalar scalar, std::uint64_t size);
  std::size_t row(const std::string &kind, std::uint64_t size,
                  const std::vector<Member> &members = {});

  std::map<const ir::Type *, std::size_t> by_type_;
  std::map<std::string, std::size_t> by_text_;
  std::size_t member_count_ = 0;
};

} // namespace kernelbind::emit
