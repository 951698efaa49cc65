#include "trial.hpp"

#include "formats/bounds/table.hpp"
#include "frontend/parse.hpp"

#include <kernelbind/error.hpp>

namespace kernelbind::test {

Trial::Trial(const std::string &source, const std::vector<std::string> &flags,
             bool has_other_builds) {
  frontend::Request request;
  request.path = "k.cl";
  request.flags = flags;
  request.has_other_builds = has_other_builds;
  request.memory_files = {{"k.cl", source}};
  frontend::Result result = frontend::parse(request);
  if (!result.program)
    throw std::runtime_error(result.messages);
  program_ = std::move(*result.program);
}

std::string Trial::verdict(std::size_t elements) const {
  const ir::Kernel &kernel = program_.kernels.back();
  bounds::TableWriter table;
  const std::uint32_t start = table.add(kernel.bounds.formulas);
  std::vector<const char *> names;
  for (const std::string &name : table.names())
    names.push_back(name.c_str());

  std::vector<kb_parameter> parameters;
  std::vector<std::size_t> sizes;
  for (const ir::Parameter &each : kernel.parameters) {
    kb_parameter &parameter = parameters.emplace_back();
    parameter.name = each.name.c_str();
    parameter.size = program_.types[each.type].size;
    sizes.push_back(sizes.empty() ? elements * parameter.size : 1 << 20);
  }
  for (const bounds::Array &array : kernel.bounds.formulas.arrays)
    sizes.push_back(array.bytes);
  kb_kernel row{};
  row.wrapper_name = kernel.name.c_str();
  row.parameters = parameters.data();
  row.parameter_count = static_cast<std::uint32_t>(parameters.size());
  const std::vector<kb_arg> args(parameters.size(), {value.data(), KB_IDENTITY_UNKNOWN});
  try {
    bounds::Prover(row, bounds::read_table(table.numbers().data(), names.data(), start), rules)
        .check({ranges, args.data(), sizes});
    return "";
  } catch (const kb::error &error) {
    return error.what();
  }
}

int Trial::needed() const {
  int enough = 1 << 30;
  if (!verdict(enough).empty())
    return -1;
  for (int too_few = 0; enough - too_few > 1;) {
    const int middle = too_few + (enough - too_few) / 2;
    (verdict(middle).empty() ? enough : too_few) = middle;
  }
  return enough;
}

std::string_view Trial::reason() const {
  for (const ir::Gap &gap : program_.kernels.back().bounds.gaps)
    if (gap.target == 0)
      return ir::obstacle_texts.at(static_cast<std::size_t>(gap.obstacle));
  return "";
}

std::string kernel_with(const std::string &body, const std::string &before) {
  return before +
         " kernel void k(global int *out, global int *data, int n) { int i = get_global_id(0);\n" +
         body + "\n}\n";
}

} // namespace kernelbind::test
