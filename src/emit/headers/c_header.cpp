// NAME.kb.h: the module's types and its C wrappers.
#include "emit/headers/headers.hpp"
#include "emit/headers/macro_guard.hpp"
#include "emit/text/literals.hpp"
#include "emit/text/templates.hpp"
#include "support/strings.hpp"

#include <set>

namespace kernelbind::emit {
namespace {

std::string render_wrapper(const Binding &binding, const Wrapper &wrapper) {
  std::vector<std::string> parameters{"const kb_launch *kb_how"}, values, named_values;
  std::string members;
  for (const Argument &argument : wrapper.arguments) {
    const std::string_view type = ir::info_of(argument.parameter->kind).c_type;
    parameters.push_back(concat(type.empty() ? argument.type : type, " ", argument.name));
    members += concat("  ", parameters.back(), ";\n");
    values.push_back(concat("{&", argument.name, ", 0}"));
    named_values.push_back(concat("{&kb_named->", argument.name, ", 0}"));
  }
  const std::string launch_parameters = comma_list(parameters, "    ");
  parameters.front() = "kb_bound **kb_result";
  return fill(wrapper.arguments.empty() ? "c/nullary_kernel.h.in" : "c/kernel.h.in",
              "comment"_a = wrapper_comment(wrapper), "name"_a = wrapper.name.c,
              "bind"_a = wrapper.c_bind, "with"_a = wrapper.c_with,
              "args_type"_a = wrapper.args_type.c, "tables"_a = binding.tables,
              "index"_a = wrapper.index, "parameters"_a = launch_parameters,
              "bind_parameters"_a = comma_list(parameters, "    "), "members"_a = members,
              "values"_a = comma_list(values, "      "),
              "named_values"_a = comma_list(named_values, "      "));
}

std::string render_definitions(const Binding &binding) {
  std::string text;
  std::set<std::string_view> defined;
  for (std::size_t program = 0; program < binding.host_types.size(); ++program) {
    const std::set<ir::TypeId> anonymous = anonymous_members(binding.module->programs[program]);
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
      declarations += fill("c/typedef.h.in", "declaration"_a = type.type.declare(type.name.c));
    for (const Constant &constant : variant.constants)
      declarations +=
          fill(constant.is_macro() ? "c/export.h.in" : "c/constant.h.in", "type"_a = constant.type,
               "name"_a = constant.name.c, "value"_a = constant.value);
    for (const Wrapper &wrapper : variant.wrappers)
      if (wrapper.is_declared())
        declarations += render_wrapper(binding, wrapper);
  }
  std::vector<std::string_view> names;
  add_parameter_names(binding, names);
  for (const ir::Program &program : binding.module->programs)
    add_member_names(program, names);
  const MacroGuard macros(std::move(names));
  return fill("c/module.h.in", "suspend_macros"_a = macros.begin, "restore_macros"_a = macros.end,
              "sources"_a = source_names(binding), "name"_a = binding.name,
              "tables"_a = binding.tables,
              "kernel_count"_a = kernel_count == 0 ? "" : std::to_string(kernel_count),
              "module_function"_a = binding.c_module_function,
              "definitions"_a = render_definitions(binding), "declarations"_a = declarations);
}

} // namespace kernelbind::emit
