#include "emit/type_tables.hpp"

#include "ir/spelling.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace kernelbind::emit {

void TypeTables::add(const ir::Program &program, const ir::Kernel &kernel) {
  first_parameters.push_back(parameter_types.size());
  for (const ir::Parameter &parameter : kernel.parameters)
    parameter_types.push_back(row_of(program, parameter.type));
}

std::size_t TypeTables::row_of(const ir::Program &program, ir::TypeId id) {
  const ir::Type &type = program.types[id];
  const auto [entry, is_new] = by_type_.try_emplace(&type);
  if (is_new)
    entry->second = describe(program, type);
  return entry->second;
}

std::size_t TypeTables::describe(const ir::Program &program, const ir::Type &type) {
  if (const auto *scalar = std::get_if<ir::Scalar>(&type.shape))
    return scalar_row(*scalar, type.size);
  if (const auto *enumeration = std::get_if<ir::Enum>(&type.shape))
    return scalar_row(enumeration->underlying, type.size);
  if (const auto *vector = std::get_if<ir::Vector>(&type.shape)) {
    const std::uint64_t lane_size = type.size / (vector->lanes == 3 ? 4 : vector->lanes);
    return row("VECTOR", type.size, {{scalar_row(vector->element, lane_size), 0, vector->lanes}});
  }
  if (const auto *array = std::get_if<ir::Array>(&type.shape))
    return row("ARRAY", type.size, {{row_of(program, array->element), 0, array->count}});
  if (const auto *record = std::get_if<ir::Record>(&type.shape)) {
    std::vector<Member> members;
    for (const ir::Field &field : record->fields)
      members.push_back({row_of(program, field.type), field.offset, 1});
    return row(record->is_union ? "UNION" : "STRUCT", type.size, members);
  }
  return std::holds_alternative<ir::Pointer>(type.shape) ? row("POINTER", type.size)
                                                         : row("VOID", 1);
}

std::size_t TypeTables::scalar_row(ir::Scalar scalar, std::uint64_t size) {
  return row(llvm::StringRef(ir::spelling(scalar)).upper(), size);
}

std::size_t TypeTables::row(const std::string &kind, std::uint64_t size,
                            const std::vector<Member> &members) {
  std::string rows;
  for (const Member &member : members)
    rows += fmt::format("\n    {{{}, {}, {}}},", member.type, member.offset, member.count);
  const auto [entry, is_new] =
      by_text_.try_emplace(fmt::format("{} {}{}", kind, size, rows), by_text_.size());
  if (is_new) {
    type_rows += fmt::format("\n    {{KB_TYPE_{}, {}, {}, {}}},", kind,
                             members.empty() ? 0 : member_count_, members.size(), size);
    member_rows += rows;
    member_count_ += members.size();
  }
  return entry->second;
}

} // namespace kernelbind::emit
