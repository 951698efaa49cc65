#include "emit/tables/description.hpp"
#include "ir/spelling.hpp"

#include <llvm/ADT/StringRef.h>

#include <map>

namespace kernelbind::emit {
namespace {

class TypeRows {
public:
  std::size_t row_of(const ir::Program &program, ir::TypeId id) {
    const ir::Type &type = program.types[id];
    const auto [entry, is_new] = by_type_.try_emplace(&type);
    if (is_new)
      entry->second = describe(program, type);
    return entry->second;
  }

  Items<kb_type> types;
  Items<kb_member> members;

private:
  std::size_t describe(const ir::Program &program, const ir::Type &type) {
    if (const auto *scalar = std::get_if<ir::Scalar>(&type.shape))
      return scalar_row(*scalar, type.size);
    if (const auto *enumeration = std::get_if<ir::Enum>(&type.shape))
      return scalar_row(enumeration->underlying, type.size);
    if (const auto *vector = std::get_if<ir::Vector>(&type.shape)) {
      const std::uint64_t lane_size = type.size / (vector->lanes == 3 ? 4 : vector->lanes);
      return row(KB_NAMED(KB_TYPE_VECTOR), type.size,
                 {Row<kb_member>{scalar_row(vector->element, lane_size), 0, vector->lanes}});
    }
    if (const auto *array = std::get_if<ir::Array>(&type.shape))
      return row(KB_NAMED(KB_TYPE_ARRAY), type.size,
                 {Row<kb_member>{row_of(program, array->element), 0, array->count}});
    if (const auto *record = std::get_if<ir::Record>(&type.shape)) {
      std::vector<Row<kb_member>> fields;
      for (const ir::Field &field : record->fields)
        fields.emplace_back(row_of(program, field.type), field.offset, 1);
      return row(record->is_union ? KB_NAMED(KB_TYPE_UNION) : KB_NAMED(KB_TYPE_STRUCT), type.size,
                 fields);
    }
    return std::holds_alternative<ir::Pointer>(type.shape)
               ? row(KB_NAMED(KB_TYPE_POINTER), type.size)
               : row(KB_NAMED(KB_TYPE_VOID), 1);
  }

  std::size_t scalar_row(ir::Scalar scalar, std::uint64_t size) {
    return row({"KB_TYPE_" + llvm::StringRef(ir::spelling(scalar)).upper(),
                {KB_TYPE_BOOL + static_cast<unsigned>(scalar)}},
               size);
  }

  std::size_t row(const Value<Integer> &kind, std::uint64_t size,
                  const std::vector<Row<kb_member>> &parts = {}) {
    std::string key = concat(kind.text, " ", size);
    for (const Row<kb_member> &part : parts)
      key += part.text;
    const auto [entry, is_new] = by_text_.try_emplace(key, types.size());
    if (is_new) {
      types.add_line(Row<kb_type>{kind, parts.empty() ? 0 : members.size(), parts.size(), size});
      for (const Row<kb_member> &part : parts)
        members.add_line(part);
    }
    return entry->second;
  }

  std::map<const ir::Type *, std::size_t> by_type_;
  std::map<std::string, std::size_t> by_text_;
};

} // namespace

Pointer<kb_module_extension> describe_types(const Binding &binding, Backend &out) {
  TypeRows rows;
  std::vector<std::size_t> parameter_types, first_parameters;
  for (const Variant &variant : binding.variants)
    for (const Wrapper &wrapper : variant.wrappers) {
      first_parameters.push_back(parameter_types.size());
      for (const ir::Parameter &parameter : wrapper.kernel->parameters)
        parameter_types.push_back(
            rows.row_of(binding.module->programs[wrapper.program], parameter.type));
    }
  const Items<kb_source_part> parts = describe_source_parts(*binding.module, out);
  const BoundsTables bounds = describe_bounds(binding, out);
  const Row<kb_module_extension> row{
      2,
      out.array("const kb_type", "types", rows.types),
      on_new_line(out.array("const kb_member", "members", rows.members)),
      on_new_line(out.numbers("parameter_types", parameter_types)),
      on_new_line(out.numbers("first_parameters", first_parameters)),
      on_new_line(Pointer<char>{concat('"', current_digest_placeholder, '"'), ""}),
      on_new_line(out.array("const kb_source_part", "source_parts", parts)),
      parts.size(),
      on_new_line(bounds.numbers),
      on_new_line(bounds.starts),
      on_new_line(bounds.names)};
  return out.object("const kb_module_extension", "extension", row, "\n    ");
}

} // namespace kernelbind::emit
