// NAME.kb.hpp: the module's kernel objects.
#include "emit/files.hpp"
#include "emit/macro_guard.hpp"
#include "emit/templates.hpp"
#include "emit/text.hpp"
#include "emit/variant_keys.hpp"
#include "ir/spelling.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace kernelbind::emit {
namespace {

/// How the call operator takes one argument.
struct Passing {
  std::string type;
  bool is_plain_data = false; ///< Rather than one of the classes of kb::arg.
  bool by_reference = false;
};

Passing passing(const ir::Program &program, const Argument &argument) {
  const ir::Parameter &parameter = *argument.parameter;
  const auto &shape = program.types[parameter.type].shape;
  const std::string_view access = ir::spelling(parameter.declared_access);
  switch (parameter.kind) {
  case ir::ParameterKind::Value:
    if (argument.type == "cl_half")
      return {"kb::arg::half"};
    if (const auto *scalar = std::get_if<ir::Scalar>(&shape);
        scalar && *scalar != ir::Scalar::Float && *scalar != ir::Scalar::Double)
      return {concat("kb::arg::integer<", argument.type, ">")};
    return {argument.type, true,
            std::holds_alternative<ir::Record>(shape) || std::holds_alternative<ir::Vector>(shape)};
  case ir::ParameterKind::Local:
    return {"kb::arg::integer<size_t>"};
  case ir::ParameterKind::Sampler:
    return {"kb::arg::sampler"};
  case ir::ParameterKind::Pipe:
    return {fmt::format("kb::arg::pipe<{}>", argument.type)};
  case ir::ParameterKind::Image:
    return {fmt::format("kb::arg::image<kb::image_kind::{}, kb::access::{}>",
                        ir::spelling(ir::storage_kind(parameter.image)), access)};
  default:
    return {concat("kb::arg::buffer<",
                   parameter.declared_access == ir::Access::Read ? "const " : "", argument.type,
                   ">")};
  }
}

std::string render_object(const Binding &binding, const Wrapper &wrapper) {
  std::vector<std::string> parameters{"const kb::launch &kb_how"}, values, named_values;
  std::string members;
  for (const Argument &argument : wrapper.arguments) {
    const Passing how = passing(binding.module->programs[wrapper.program], argument);
    parameters.push_back(how.by_reference ? concat("const ", how.type, " &", argument.name)
                                          : concat(how.type, " ", argument.name));
    members += concat("  kb::arg::named<", how.type, "> ", argument.name, ";\n");
    values.push_back(how.is_plain_data ? concat("{&", argument.name, ", 0}")
                                       : argument.name + ".raw()");
    named_values.push_back(concat("kb_named.", argument.name, ".raw()"));
  }
  const std::string launch_parameters = comma_list(parameters, "      ");
  parameters.erase(parameters.begin());
  return fill(wrapper.arguments.empty() ? "nullary_kernel.hpp.in" : "kernel.hpp.in",
              fmt::arg("comment", wrapper_comment(wrapper)), fmt::arg("name", wrapper.name.cpp),
              fmt::arg("type", wrapper.cpp_type), fmt::arg("args_type", wrapper.args_type.cpp),
              fmt::arg("tables", binding.tables), fmt::arg("index", wrapper.index),
              fmt::arg("parameters", launch_parameters),
              fmt::arg("bind_parameters", comma_list(parameters, "      ")),
              fmt::arg("members", members), fmt::arg("values", comma_list(values, "        ")),
              fmt::arg("named_values", comma_list(named_values, "        ")));
}

std::string render_declarations(const Binding &binding, const Variant &variant) {
  std::string text = variant.types.empty() && variant.constants.empty() ? "" : "\n";
  for (const TypeName &type : variant.types)
    text += fmt::format("using {} = ::{};\n", type.name.cpp, type.name.c);
  for (const Constant &constant : variant.constants)
    text += fmt::format("inline constexpr auto {} = ::{};\n", constant.name.cpp, constant.name.c);
  for (const Wrapper &wrapper : variant.wrappers)
    if (wrapper.is_declared())
      text += render_object(binding, wrapper);
  return text;
}

std::string render_selection(const Binding &binding, const Variant &variant,
                             const std::string &key) {
  const std::string scope = fmt::format("::{}::{}", binding.cpp_namespace, variant.cpp_namespace);
  std::string members;
  for (const TypeName &type : variant.types)
    members += fmt::format("  using {0} = {1}::{0};\n", type.name.cpp, scope);
  const auto add_object = [&](const Name &name) {
    members += fmt::format("  static constexpr auto {0} = {1}::{0};\n", name.cpp, scope);
  };
  for (const Constant &constant : variant.constants)
    add_object(constant.name);
  for (const Wrapper &wrapper : variant.wrappers)
    add_object(wrapper.name);
  return fmt::format("\ntemplate <> struct variant<{}> {{\n{}}};\n", key, members);
}

std::string render_variants(Binding binding) {
  std::string namespaces, selections;
  // Built-ins belong to no variant.
  if (binding.variants.back().name.empty()) {
    namespaces = render_declarations(binding, binding.variants.back());
    binding.variants.pop_back();
  }
  const std::vector<std::string> keys = variant_keys(binding);
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const Variant &variant = binding.variants[index];
    namespaces += fmt::format("\nnamespace {0} {{\n{1}\n}} // namespace {0}\n",
                              variant.cpp_namespace, render_declarations(binding, variant));
    if (!keys[index].empty())
      selections += render_selection(binding, variant, keys[index]);
  }
  return fill("variants.hpp.in", fmt::arg("namespaces", namespaces),
              fmt::arg("selections", selections));
}

/// What the header takes from the user with no prefix.
std::vector<std::string_view> plain_names(const Binding &binding) {
  std::vector<std::string_view> names;
  for (const llvm::StringRef part : llvm::split(binding.cpp_namespace, "::"))
    names.emplace_back(part);
  for (const Variant &variant : binding.variants) {
    names.emplace_back(variant.cpp_namespace);
    for (const TypeName &type : variant.types)
      names.emplace_back(type.name.cpp);
    for (const Constant &constant : variant.constants)
      names.emplace_back(constant.name.cpp);
    for (const Wrapper &wrapper : variant.wrappers)
      if (wrapper.is_declared())
        names.emplace_back(wrapper.name.cpp);
  }
  add_parameter_names(binding, names);
  return names;
}

} // namespace

std::string render_cpp_header(const Binding &binding) {
  const Variant &first = binding.variants.front();
  const MacroGuard macros(plain_names(binding));
  return fill("module.hpp.in", fmt::arg("suspend_macros", macros.begin),
              fmt::arg("restore_macros", macros.end),
              fmt::arg("inline_namespace", "kb_" + binding.id), fmt::arg("banner", banner(binding)),
              fmt::arg("name", binding.name), fmt::arg("namespace", binding.cpp_namespace),
              fmt::arg("tables", binding.tables),
              fmt::arg("declarations", first.name.empty() ? render_declarations(binding, first)
                                                          : render_variants(binding)));
}

} // namespace kernelbind::emit
