#include "emit/inspect/formulas.hpp"
#include "emit/inspect/inspect.hpp"
#include "ir/spelling.hpp"
#include "support/printable.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace kernelbind::emit {
namespace {

using support::printable, support::render_columns;

std::string heading(const std::string &title, const ir::Location &location,
                    const ir::Program &program) {
  const std::string variant = program.variant.empty() ? "" : ", variant " + program.variant;
  return printable(fmt::format("{}  ({}:{}{})", title, location.file, location.line, variant)) +
         '\n';
}

std::string attributes(const ir::Kernel &kernel) {
  std::string text;
  const auto add_list = [&](std::string_view label, const auto &items, std::string_view between) {
    if (!items.empty())
      text += fmt::format("  {} {}\n", label, fmt::join(items, between));
  };
  if (kernel.autorun)
    text += "  autorun: no wrapper\n";
  if (kernel.single_work_item)
    text += "  single work-item\n";
  if (kernel.forbids_offset)
    text += "  no global offset\n";
  if (kernel.required_group_size)
    add_list("required work-group size", *kernel.required_group_size, " x ");
  if (kernel.max_group_size)
    add_list("largest work-group size", *kernel.max_group_size, " x ");
  if (kernel.max_group_items)
    text += fmt::format("  at most {} work-items in a group\n", *kernel.max_group_items);
  if (kernel.compute_units)
    add_list("compute units", *kernel.compute_units, " x ");
  add_list("reads channels", kernel.channels_read, ", ");
  add_list("writes channels", kernel.channels_written, ", ");
  return text;
}

support::Row parameter_row(const ir::Parameter &parameter) {
  const bool is_memory = parameter.declared_access != ir::Access::None;
  std::string note;
  if (parameter.local_mem_size)
    note = fmt::format("at most {} bytes", *parameter.local_mem_size);
  if (!parameter.buffer_location.empty())
    note = "in " + parameter.buffer_location;
  return {parameter.name, parameter.written_type, std::string(ir::spelling(parameter.kind)),
          is_memory ? std::string(ir::spelling(parameter.access)) : "", note};
}

std::string bounds_lines(const ir::Program &program, const ir::Kernel &kernel) {
  std::string text;
  for (const auto &[target, is_write, location, place, condition, reason] :
       describe_accesses(program, kernel)) {
    const std::string what = place.empty() ? fmt::format("{} with no formula: {}", target, reason)
                             : condition.empty() ? place
                                                 : fmt::format("{} if {}", place, condition);
    text += printable(fmt::format("  {}:{} {} {}", location.file, location.line,
                                  is_write ? "writes" : "reads", what)) +
            '\n';
  }
  return text;
}

std::string describe(const ir::Program &program, const ir::Kernel &kernel) {
  std::string text = heading("kernel " + kernel.name, kernel.location, program);
  if (!kernel.doc.empty())
    for (const llvm::StringRef line : llvm::split(kernel.doc, '\n'))
      text += line.empty() ? "\n" : "  " + printable(line) + '\n';
  if (!program.required_macros.empty())
    text += fmt::format("  requires {}; shown with the samples\n",
                        fmt::join(program.required_macros, ", "));
  text += attributes(kernel);
  std::vector<support::Row> rows{{"PARAMETER", "TYPE", "KIND", "ACCESS"}};
  for (const ir::Parameter &parameter : kernel.parameters)
    rows.push_back(parameter_row(parameter));
  return text + (kernel.parameters.empty() ? "" : render_columns(rows, "  ")) +
         bounds_lines(program, kernel);
}

void add_member_rows(const ir::Program &program, const ir::Record &record,
                     const std::string &prefix, std::uint64_t base,
                     std::vector<support::Row> &rows) {
  for (const ir::Field &field : record.fields) {
    const ir::Type &type = program.types[field.type];
    if (!field.name.empty())
      rows.push_back({prefix + field.name, type.device_spelling,
                      std::to_string(base + field.offset), std::to_string(type.size)});
    const auto *inner = std::get_if<ir::Record>(&type.shape);
    if (inner && type.device_spelling.empty())
      add_member_rows(program, *inner, field.name.empty() ? prefix : prefix + field.name + '.',
                      base + field.offset, rows);
  }
}

std::string describe(const ir::Program &program, const ir::Type &type) {
  std::vector<support::Row> rows;
  if (const auto *record = std::get_if<ir::Record>(&type.shape)) {
    rows.push_back({"MEMBER", "TYPE", "OFFSET", "SIZE"});
    add_member_rows(program, *record, "", 0, rows);
  } else {
    for (const ir::Enumerator &enumerator : std::get<ir::Enum>(type.shape).enumerators)
      rows.push_back({enumerator.name, std::to_string(enumerator.value)});
  }
  return heading("type " + type.device_spelling, type.location, program) +
         fmt::format("  {} bytes, aligned to {}\n", type.size, type.alignment) +
         render_columns(rows, "  ");
}

} // namespace

std::string render_table(const std::vector<ir::Program> &programs) {
  std::vector<std::string> blocks;
  for (const ir::Program &program : programs) {
    for (const ir::Kernel &kernel : program.kernels)
      blocks.push_back(describe(program, kernel));
    for (const ir::Type &type : program.types)
      if (ir::is_user_type(type) && !type.device_spelling.empty())
        blocks.push_back(describe(program, type));
  }
  return fmt::format("{}", fmt::join(blocks, "\n"));
}

} // namespace kernelbind::emit
