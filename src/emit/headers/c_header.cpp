// NAME.kb.h: the module's types and its C wrappers.
#include "emit/headers/headers.hpp"
#include "emit/headers/macro_guard.hpp"
#include "emit/text/literals.hpp"
#include "emit/text/templates.hpp"
#include "support/strings.hpp"

#include <set>

namespace kernelbind::emit {
namespace {

void append_wrapper(std::string &out, const Binding &binding, const Wrapper &wrapper) {
  static const Template usual = template_named("c/kernel.h.in");
  static const Template nullary = template_named("c/nullary_kernel.h.in");
  CommaList parameters("    "), bind_parameters("    "), values("      "), named_values("      ");
  parameters.add({"const kb_launch *kb_how"});
  bind_parameters.add({"kb_bound **kb_result"});
  llvm::SmallString<256> members;
  for (const Argument &argument : wrapper.arguments) {
    const std::string_view fixed_type = ir::info_of(argument.parameter->kind).c_type;
    const std::string_view type = fixed_type.empty() ? argument.type : fixed_type;
    parameters.add({type, " ", argument.name});
    bind_parameters.add({type, " ", argument.name});
    members.append({"  ", type, " ", argument.name, ";\n"});
    values.add({"{&", argument.name, ", 0}"});
    named_values.add({"{&kb_named->", argument.name, ", 0}"});
  }
  (wrapper.arguments.empty() ? nullary : usual)
      .append(out, "comment"_a = wrapper_comment(wrapper), "name"_a = wrapper.name.c,
              "bind"_a = wrapper.c_bind, "with"_a = wrapper.c_with,
              "args_type"_a = wrapper.args_type.c, "tables"_a = binding.tables,
              "index"_a = wrapper.index, "parameters"_a = parameters.text(),
              "bind_parameters"_a = bind_parameters.text(), "members"_a = members.str(),
              "values"_a = values.text(), "named_values"_a = named_values.text());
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
  std::string declarations = room_for_kernels(binding);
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
        append_wrapper(declarations, binding, wrapper);
  }
  std::vector<std::string_view> names;
  add_parameter_names(binding, names);
  for (const ir::Program &program : binding.module->programs)
    add_member_names(program, names);
  const MacroGuard macros(std::move(names));
  return template_named("c/module.h.in")
      .around(std::move(declarations), "suspend_macros"_a = macros.begin,
              "restore_macros"_a = macros.end, "sources"_a = source_names(binding),
              "name"_a = binding.name, "tables"_a = binding.tables,
              "kernel_count"_a = kernel_count == 0 ? "" : std::to_string(kernel_count),
              "module_function"_a = binding.c_module_function,
              "definitions"_a = render_definitions(binding));
}

} // namespace kernelbind::emit
