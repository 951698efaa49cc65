#include "tasks/tuner/elements.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace kernelbind::tasks {
namespace {

/// A row of a module's table of types.
struct TableType {
  const kb_module_extension *table;
  const kb_type *row;

  std::span<const kb_member> members() const {
    return {table->members + row->first_member, row->member_count};
  }
  TableType type_of(const kb_member &member) const { return {table, &table->types[member.type]}; }
};

std::optional<TableType> parameter_type(const kb_kernel &kernel, size_t parameter) {
  const auto *table = static_cast<const kb_module_extension *>(kernel.module->extension);
  if (!table)
    return std::nullopt;
  const size_t entry = table->first_parameters[kernel.index] + parameter;
  return TableType{table, &table->types[table->parameter_types[entry]]};
}

bool is_same_type(const TableType &first, const TableType &other) {
  return first.row == other.row ||
         (first.row->kind == other.row->kind && first.row->size == other.row->size &&
          std::ranges::equal(first.members(), other.members(), [&](auto &ours, auto &theirs) {
            return ours.offset == theirs.offset && ours.count == theirs.count &&
                   is_same_type(first.type_of(ours), other.type_of(theirs));
          }));
}

bool has_flexible_array(const TableType &type) {
  return std::ranges::any_of(type.members(), [&](const kb_member &member) {
    return member.count == 0 || has_flexible_array(type.type_of(member));
  });
}

ElementLayout lanes_of(size_t element_size, size_t lane_size, size_t lanes, bool is_floating) {
  ElementLayout layout{element_size, {}};
  for (size_t lane = 0; lane < lanes; ++lane)
    layout.parts.push_back({lane_size, is_floating, {{lane * lane_size, 1}}});
  return layout;
}

ElementLayout exact_layout(size_t size) { return lanes_of(size, size, 1, false); }

bool is_floating_kind(std::uint32_t kind) {
  return kind == KB_TYPE_HALF || kind == KB_TYPE_FLOAT || kind == KB_TYPE_DOUBLE;
}

std::vector<ElementPart::Run> repeated_runs(const ElementPart &part, const kb_member &member,
                                            size_t stride) {
  if (part.runs.front().count * part.size == stride)
    return {{member.offset, part.runs.front().count * member.count}};
  std::vector<ElementPart::Run> runs;
  for (size_t item = 0; item < member.count; ++item)
    for (const ElementPart::Run &run : part.runs)
      runs.push_back({member.offset + item * stride + run.offset, run.count});
  return runs;
}

std::vector<ElementPart> parts_of(const TableType &type) {
  const kb_type &row = *type.row;
  if (row.size == 0)
    return {};
  if (row.kind == KB_TYPE_VECTOR) {
    const kb_member &lanes = type.members().front();
    const kb_type &lane = *type.type_of(lanes).row;
    return lanes_of(row.size, lane.size, lanes.count, is_floating_kind(lane.kind)).parts;
  }
  // Nothing tells which member of a union is in use.
  if (row.kind != KB_TYPE_STRUCT && row.kind != KB_TYPE_ARRAY)
    return lanes_of(row.size, row.size, 1, is_floating_kind(row.kind)).parts;
  std::vector<ElementPart> parts;
  for (const kb_member &member : type.members()) {
    const TableType inner = type.type_of(member);
    for (const ElementPart &part : parts_of(inner))
      parts.push_back({part.size, part.is_floating, repeated_runs(part, member, inner.row->size)});
  }
  return parts;
}

/// "global const half4 *" gives "half4".
std::string without_qualifiers(std::string_view written) {
  constexpr std::string_view qualifiers[] = {"",      "global",   "constant",
                                             "const", "volatile", "restrict"};
  std::string rest;
  while (!written.empty()) {
    const std::string_view word = written.substr(0, written.find_first_of(" *"));
    if (std::ranges::count(qualifiers, word) == 0)
      rest += word;
    written.remove_prefix(std::min(word.size() + 1, written.size()));
  }
  return rest;
}

/// The language reserves these names, so they cannot mean anything else.
std::optional<ElementLayout> built_in_layout(const kb_parameter &parameter) {
  constexpr struct {
    const char *name;
    size_t size;
    bool is_floating;
  } scalars[] = {{"char", 1, false}, {"uchar", 1, false}, {"short", 2, false}, {"ushort", 2, false},
                 {"int", 4, false},  {"uint", 4, false},  {"long", 8, false},  {"ulong", 8, false},
                 {"half", 2, true},  {"float", 4, true},  {"double", 8, true}};
  const std::string name = without_qualifiers(parameter.type);
  for (const auto &scalar : scalars)
    for (const size_t lanes : {1U, 2U, 3U, 4U, 8U, 16U})
      if (name == scalar.name + (lanes == 1 ? "" : std::to_string(lanes)))
        return lanes_of(parameter.size, scalar.size, lanes, scalar.is_floating);
  return std::nullopt;
}

} // namespace

ElementLayout layout_of_elements(const kb_kernel &kernel, size_t parameter,
                                 kb::detail::number_layout on_host) {
  const kb_parameter &row = kernel.parameters[parameter];
  if (row.size == 0)
    return exact_layout(1);
  if (const std::optional<TableType> type = parameter_type(kernel, parameter))
    return has_flexible_array(*type) ? exact_layout(1) : ElementLayout{row.size, parts_of(*type)};
  if (std::optional<ElementLayout> layout = built_in_layout(row))
    return *layout;
  // The host's types do not tell a half from a ushort, or three lanes from four. Both are taken
  // for the one that is compared more strictly.
  if (on_host.is_floating)
    return lanes_of(size_t{on_host.scalar_bytes} * on_host.lanes, on_host.scalar_bytes,
                    on_host.lanes, true);
  return exact_layout(row.size);
}

ElementLayout layout_of_pixels(cl_mem image) {
  using kb::detail::info;
  const auto size = info<size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
  const cl_channel_type type =
      info<cl_image_format>(clGetImageInfo, image, CL_IMAGE_FORMAT).image_channel_data_type;
  if (type != CL_FLOAT && type != CL_HALF_FLOAT)
    return exact_layout(size);
  const size_t channel = type == CL_FLOAT ? 4 : 2;
  return lanes_of(size, channel, size / channel, true);
}

bool types_differ(const kb_kernel &first, const kb_kernel &other, size_t parameter) {
  const auto ours = parameter_type(first, parameter), theirs = parameter_type(other, parameter);
  return ours && theirs && !is_same_type(*ours, *theirs);
}

} // namespace kernelbind::tasks
