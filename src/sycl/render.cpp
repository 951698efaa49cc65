#include "sycl/render.hpp"

#include "emit/render.hpp"
#include "support/strings.hpp"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace kernelbind::sycl {
namespace {

using namespace fmt::literals;
using emit::fill;

std::string all_of(const Pattern &pattern) {
  return pattern.conditions.empty()
             ? "void"
             : concat("typename sites::type_list<", joined(pattern.conditions), ">::type");
}

/// What follows the source's last line. `table` is the symbol of its kernels.
std::string footer(const Outline &outline, const std::string &table) {
  std::string checks, sites, kernels;
  for (const LayoutCheck &check : outline.checks)
    checks += fill("sycl/check.hpp.in", "place"_a = check.place, "type"_a = check.type,
                   "condition"_a = check.condition);
  for (std::size_t index = 0; const auto &[pattern, size, alignment] : outline.sites)
    sites +=
        fill("sycl/site.hpp.in", "index"_a = index++, "parameters"_a = joined(pattern.parameters),
             "type"_a = pattern.type, "conditions"_a = all_of(pattern),
             "agrees"_a = size == 0 ? "true"
                                    : concat("sizeof(kb_type) == ", size,
                                             " && alignof(kb_type) == ", alignment));
  for (std::size_t index = 0; const Kernel &kernel : outline.kernels)
    kernels += fill("sycl/kernel.hpp.in", "name"_a = kernel.name, "table"_a = table,
                    "index"_a = index++, "parameters"_a = joined(kernel.pattern.parameters),
                    "type"_a = kernel.pattern.type, "conditions"_a = all_of(kernel.pattern),
                    "size"_a = kernel.size, "alignment"_a = kernel.alignment);
  return fill("sycl/footer.hpp.in", "table"_a = table, "sites"_a = sites, "kernels"_a = kernels,
              "checks"_a = checks);
}

std::string tables(const Outline &outline, const emit::Binding &binding, const std::string &table) {
  std::map<std::string, std::size_t> indexes;
  for (const emit::Wrapper &wrapper : binding.variants.front().wrappers)
    indexes[wrapper.kernel->name] = wrapper.index;
  std::string arguments, rows;
  for (std::size_t first = 0; const Kernel &kernel : outline.kernels) {
    for (const auto &[kind, offset] : kernel.arguments)
      arguments += fill("sycl/argument.cpp.in", "kind"_a = kind, "offset"_a = offset);
    rows +=
        fill("sycl/row.cpp.in", "tables"_a = binding.tables, "index"_a = indexes.at(kernel.name),
             "first"_a = first, "loads_pointers"_a = kernel.loads_pointers ? "true" : "false");
    first += kernel.arguments.size();
  }
  return fill("sycl/kernels.cpp.in", "module"_a = binding.name, "table"_a = table,
              "arguments"_a = arguments, "rows"_a = rows);
}

} // namespace

std::vector<emit::File> render(const Outline &outline, const ir::Module &module,
                               const emit::Naming &naming) {
  std::vector<emit::File> files{{module.name + ".kernels.cpp", fill("sycl/no_kernels.cpp.in")}};
  for (const File &file : llvm::concat<const File>(outline.sources, outline.programs))
    files.push_back({file.name, file.text});
  if (outline.kernels.empty())
    return files;

  const emit::Binding binding = emit::bind(module, naming);
  const std::string table = binding.tables + "_outlined";
  files[0].text = tables(outline, binding, table);
  files.push_back({module.name + ".sycl.footer.hpp", footer(outline, table)});
  files[1].text += fill("sycl/include_footer.cpp.in", "footer"_a = files.back().name);
  for (emit::File &file : emit::render(module, naming))
    if (!file.name.ends_with(".hpp"))
      files.push_back(std::move(file));
  return files;
}

} // namespace kernelbind::sycl
