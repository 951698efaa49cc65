#include "core/program/source_edits.hpp"

#include "core/program/tables.hpp"
#include "core/source/splice.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <cstdio>

namespace kernelbind {
namespace {

const kb_module_extension *extension_with_parts(const kb_module &module) {
  const auto *extension = static_cast<const kb_module_extension *>(module.extension);
  return extension && extension->version >= 2 ? extension : nullptr;
}

/// `whole` holds `embedded` after the macros of the options.
void replace_embedded(std::string &whole, const std::string &embedded, const std::string &text) {
  whole.replace(whole.rfind(embedded), embedded.size(), text);
}

/// Files are matched by name, so the headers in the folders may be those of another library.
void warn_of_mixed_files(const source::Embedded &embedded, const source::Folders &folders,
                         const std::vector<std::filesystem::path> &paths_read) {
  const auto is_kernel_file_in_folders = [&](const source::Part &part) {
    return part.header.empty() && !folders.find(part.file).empty();
  };
  if (std::ranges::any_of(embedded.parts, is_kernel_file_in_folders))
    return;
  for (const std::filesystem::path &path : paths_read)
    std::fprintf(stderr,
                 "kernelbind: warning: '%s' is not in KERNELBIND_SOURCE_DIR, but gets '%s' from "
                 "there in place of its own file of that name\n",
                 std::ranges::max(embedded.parts, {}, &source::Part::end).file.c_str(),
                 path.string().c_str());
}

} // namespace

std::optional<SourceEdits> SourceEdits::of(const kb_module &module, uint32_t program,
                                           const Options &options, const source::Folders &folders) {
  const auto supplied = options.includes();
  if (supplied.empty() && folders.empty())
    return std::nullopt;
  folders.check();
  const kb_program &table = module.programs[program];
  const bool has_version = extension_with_parts(module);
  SourceEdits edits;
  if (has_version)
    edits.units_ = units_of(module, program);
  if (!has_version || !table.source || edits.units_[0].embedded.parts.empty()) {
    if (supplied.empty() && folders.allow_embedded && folders.find(table.file).empty())
      return std::nullopt;
    fail(supplied.empty() ? CL_INVALID_VALUE : CL_INVALID_BUILD_OPTIONS, table.file,
         supplied.empty() ? " cannot be read from KERNELBIND_SOURCE_DIR"
                          : concat(" cannot be given the file '", supplied[0].name, '\''),
         ", as module '", module.name, "' was generated ",
         !table.source       ? "without source, and so without the checks of its interface"
         : is_printed(table) ? "from C++, which drivers cannot compile: generate it again"
         : has_version       ? "with --checked, whose checks are added to the files at generation"
                             : "by kernelbind 0.1: generate it again");
  }

  edits.replacements_.folders = folders;
  for (const Options::Include &file : supplied)
    edits.replacements_.supplied.emplace(file.name, *file.text);
  for (uint32_t other = 0; other < module.program_count && !supplied.empty(); ++other)
    if (other != program)
      std::ranges::move(units_of(module, other), std::back_inserter(edits.other_units_));
  return edits;
}

std::vector<SourceEdits::Unit> SourceEdits::units_of(const kb_module &module, uint32_t program) {
  const kb_program &table = module.programs[program];
  const auto macros = strings_of(table.fixed_macros);
  std::vector<Unit> units{
      {{joined(strings_of(table.source), ""), {}}, {macros.begin(), macros.end()}}};
  if (const kb_program_extension *more = table.extension)
    for (const kb_linked_source &linked : std::span(more->sources, more->source_count))
      units.push_back({{joined(strings_of(linked.source), ""), {}}, {}});
  const kb_module_extension &extension = *extension_with_parts(module);
  const std::span parts(extension.source_parts, extension.source_part_count);
  for (const kb_source_part &part :
       std::ranges::equal_range(parts, program, {}, &kb_source_part::program))
    units.at(part.unit).embedded.parts.push_back(
        {part.kind, part.begin, part.end, part.file, part.header, part.operand});
  return units;
}

BuildInputs SourceEdits::applied_to(BuildInputs inputs) const {
  std::set<std::string> named;
  for (size_t index = 0; index < units_.size(); ++index) {
    const Unit &unit = units_[index];
    source::Spliced spliced = source::splice(unit.embedded, replacements_, unit.fixed_macros);
    replace_embedded(index == 0 ? inputs.source : inputs.forms->sources.at(index - 1).text,
                     unit.embedded.text, spliced.text);
    warn_of_mixed_files(unit.embedded, replacements_.folders, spliced.paths_read);
    named.merge(spliced.found_supplied);
    if (!spliced.paths_read.empty() && !std::exchange(inputs.is_edited, true))
      inputs.name += " from KERNELBIND_SOURCE_DIR";
  }
  check_all_named(std::move(named), inputs.name);
  return inputs;
}

void SourceEdits::check_all_named(std::set<std::string> named, const std::string &program) const {
  // One set of options serves a whole module, though each program includes only some of its files.
  for (const Unit &unit : other_units_)
    if (named.size() < replacements_.supplied.size())
      named.merge(source::splice(unit.embedded, replacements_, unit.fixed_macros).found_supplied);

  for (const auto &[name, text] : replacements_.supplied) {
    if (named.contains(name))
      continue;
    std::set<std::string_view> included;
    for (const Unit &unit : units_)
      for (const source::Part &part : unit.embedded.parts)
        if (part.is_included())
          included.insert(part.file);
    throw Error(
        CL_INVALID_BUILD_OPTIONS,
        concat("the options supply the file '", name, "', which ", program, " never includes"),
        included.empty() ? "" : "As generated, it includes: " + joined(included));
  }
}

} // namespace kernelbind
