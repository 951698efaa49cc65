// NAME.kb.h: the module's types and its C wrappers.
#include "emit/files.hpp"
#include "emit/macro_guard.hpp"
#include "emit/templates.hpp"
#include "emit/text.hpp"

#include <fmt/format.h>

#include <set>

namespace kernelbind::emit {
namespace {

std::string declare(const Argument &argument) {
  switch (argument.parameter->kind) {
  case ir::ParameterKind::Value:
    return argument.type + ' ' + argument.name;
  case ir::ParameterKind::Local:
    return "size_t " + argument.name;
  case ir::ParameterKind::Sampler:
    return "cl_sampler " + argument.name;
  default:
    return "cl_mem " + argument.name;
  }
}

std::string render_wrapper(const Binding &binding, const Wrapper &wrapper) {
  std::vector<std::string> parameters{"const kb_launch *kb_how"}, values, named_values;
  std::string members;
  for (const Argument &argument : wrapper.arguments) {
    parameters.push_back(declare(argument));
    members += concat("  ", parameters.back(), ";\n");
    values.push_back(concat("{&", argument.name, ", 0}"));
    named_values.push_back(concat("{&kb_named->", argument.name, ", 0}"));
  }
  const std::string launch_parameters = comma_list(parameters, "    ");
  parameters.front() = "kb_bound **kb_result";
  return fill(wrapper.arguments.empty() ? "nullary_kernel.h.in" : "kernel.h.in",
              fmt::arg("comment", wrapper_comment(wrapper)), fmt::arg("name", wrapper.name.c),
              fmt::arg("bind", wrapper.c_bind), fmt::arg("with", wrapper.c_with),
              fmt::arg("args_type", wrapper.args_type.c), fmt::arg("tables", binding.tables),
              fmt::arg("index", wrapper.index), fmt::arg("parameters", launch_parameters),
              fmt::arg("bind_parameters", comma_list(parameters, "    ")),
              fmt::arg("members", members), fmt::arg("values", comma_list(values, "      ")),
              fmt::arg("named_values", comma_list(named_values, "      ")));
}

std::string render_definitions(const Binding &binding) {
  std::string text;
  std::set<std::string_view> defined;
  for (std::size_t program = 0; program < binding.host_types.size(); ++program) {
    std::set<ir::TypeId> anonymous; // These are written inside the record that holds them.
    for (const ir::Type &type : binding.module->programs[program].types)
      if (const auto *record = std::get_if<ir::Record>(&type.shape))
        for (const ir::Field &field : record->fields)
          if (field.name.empty())
            anonymous.insert(field.type);

    const std::vector<HostType> &types = binding.host_types[program];
    for (ir::TypeId id = 0; id < types.size(); ++id)
      if (!types[id].definition.empty() && !anonymous.contains(id) &&
          defined.insert(types[id].base).second)
        text += types[id].definition;
  }
  return text;
}

} // namespace

std::string render_c_header(const Binding &binding) {
  std::string declarations;
  std::size_t kernel_count = 0;
  for (const Variant &variant : binding.variants) {
    kernel_count += variant.wrappers.size();
    if (!variant.types.empty() || !variant.constants.empty())
      declarations += '\n';
    for (const TypeName &type : variant.types)
      declarations += fmt::format("typedef {};\n", type.type.declare(type.name.c));
    for (const Constant &constant : variant.constants)
      declarations += fmt::format("KB_ENUMERATOR({}, {}, {});\n", constant.type, constant.name.c,
                                  constant.value);
    for (const Wrapper &wrapper : variant.wrappers)
      if (wrapper.is_declared())
        declarations += render_wrapper(binding, wrapper);
  }
  std::vector<std::string_view> names;
  add_parameter_names(binding, names);
  for (const ir::Program &program : binding.module->programs)
    add_member_names(program, names);
  const MacroGuard macros(std::move(names));
  return fill("module.h.in", fmt::arg("suspend_macros", macros.begin),
              fmt::arg("restore_macros", macros.end), fmt::arg("banner", banner(binding)),
              fmt::arg("name", binding.name), fmt::arg("tables", binding.tables),
              fmt::arg("kernel_count", kernel_count == 0 ? "" : std::to_string(kernel_count)),
              fmt::arg("module_function", binding.c_module_function),
              fmt::arg("definitions", render_definitions(binding)),
              fmt::arg("declarations", declarations));
}

} // namespace kernelbind::emit
