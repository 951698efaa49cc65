// A model's inputs and outputs as a kernel's parameters, and their sizes as constants.
#include "emit/binding/names.hpp"
#include "ir/spelling.hpp"
#include "onnx/import.hpp"
#include "support/printable.hpp"

#include <filesystem>
#include <set>

namespace kernelbind::onnx {
namespace {

ir::Scalar scalar_for(Element type) {
  using enum ir::Scalar;
  static const std::map<Element, ir::Scalar> scalars{
      {Element::F32, Float}, {Element::F64, Double}, {Element::I8, Char},  {Element::U8, UChar},
      {Element::I16, Short}, {Element::U16, UShort}, {Element::I32, Int},  {Element::U32, UInt},
      {Element::I64, Long},  {Element::Bool, UChar}, {Element::F16, Half}, {Element::U64, ULong}};
  return scalars.at(type);
}

/// ONNX's names are often numbers, or paths.
std::string parameter_name(const Port &port, std::set<std::string> &taken) {
  constexpr std::size_t longest = 64;
  std::string name = emit::identifier(port.name.substr(0, longest));
  if (name.starts_with('_'))
    name.insert(0, port.is_output ? "output" : "input");
  std::string unique = name;
  for (int repeat = 2; !taken.insert(unique).second; ++repeat)
    unique = fmt::format("{}_{}", name, repeat);
  return unique;
}

} // namespace

ir::Program interface_of(const std::string &path, const std::vector<Port> &ports) {
  ir::Program program;
  program.file = std::filesystem::path(path).filename();
  program.embeds_source = false;
  ir::Kernel &kernel = program.kernels.emplace_back();
  kernel.name = "run";
  kernel.location = {program.file, 1};
  kernel.single_work_item = true;
  kernel.doc = fmt::format("Runs {}. The launch takes no range, and tensors are row-major.\n",
                           support::printable(program.file));

  std::set<std::string> names;
  for (const Port &port : ports) {
    const std::string type(ir::spelling(scalar_for(port.type)));
    ir::Parameter &parameter = kernel.parameters.emplace_back();
    parameter.name = parameter_name(port, names);
    parameter.kind = ir::ParameterKind::Global;
    parameter.type = program.types.size();
    parameter.written_type = fmt::format("global {}{} *", port.is_output ? "" : "const ", type);
    // With the shape, so that a header of other sizes does not link.
    parameter.device_spelling = parameter.written_type + describe(port.type, port.shape);
    parameter.declared_access = port.is_output ? ir::Access::ReadWrite : ir::Access::Read;
    parameter.access = port.is_output ? ir::Access::Write : ir::Access::Read;
    program.types.push_back(
        {scalar_for(port.type), size_of(port.type), size_of(port.type), {}, type, {}});

    kernel.doc +=
        fmt::format("\n{}: {} {}, {}", parameter.name, port.is_output ? "output" : "input",
                    support::printable(quote(port.name)), describe(port.type, port.shape));
    program.sizes.push_back({parameter.name + "_size", count_of(port.shape)});
    for (std::size_t axis = 0; axis < port.shape.size(); ++axis)
      program.sizes.push_back({fmt::format("{}_shape{}", parameter.name, axis), port.shape[axis]});
  }
  return program;
}

} // namespace kernelbind::onnx
