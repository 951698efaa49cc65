// NAME.kb.hpp: the module's kernel objects.
#include "emit/headers/headers.hpp"
#include "emit/headers/macro_guard.hpp"
#include "emit/headers/type_names.hpp"
#include "emit/text/literals.hpp"
#include "emit/text/templates.hpp"
#include "ir/spelling.hpp"
#include "support/strings.hpp"

#include <kernelbind/abi.h>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>

namespace kernelbind::emit {
namespace {

/// How the call operator takes one argument.
struct Passing {
  std::string type;
  bool is_plain_data = false; ///< Rather than one of the classes of kb::arg.
  bool by_reference = false;
};

Passing passing(const ir::Program &program, const Argument &argument, TypeNames &names) {
  const ir::Parameter &parameter = *argument.parameter;
  const std::string type = names.qualified(argument.type);
  if (parameter.kind != ir::ParameterKind::Value) {
    std::string text;
    Template(ir::info_of(parameter.kind).cpp_type)
        .append(text, "element"_a = type,
                "const"_a = parameter.declared_access == ir::Access::Read ? "const " : "",
                "image"_a = ir::spelling(ir::storage_kind(parameter.image)),
                "access"_a = ir::spelling(parameter.declared_access));
    return {names.alias(argument, std::move(text))};
  }
  if (argument.type == "cl_half")
    return {"kb::arg::half"};
  const auto &shape = program.types[parameter.type].shape;
  if (const auto *scalar = std::get_if<ir::Scalar>(&shape);
      scalar && *scalar != ir::Scalar::Float && *scalar != ir::Scalar::Double)
    return {concat("kb::arg::integer<", argument.type, ">")};
  return {type, true,
          std::holds_alternative<ir::Record>(shape) || std::holds_alternative<ir::Vector>(shape)};
}

/// Most of a variant's arguments are like an earlier one.
class Passings {
public:
  explicit Passings(TypeNames &names) : names_(names) {}

  const Passing &of(const ir::Program &program, const Argument &argument) {
    const ir::Parameter &parameter = *argument.parameter;
    const auto [entry, is_new] =
        known_.try_emplace({&program.types[parameter.type], parameter.kind,
                            parameter.declared_access, parameter.image, argument.type});
    if (is_new)
      entry->second = passing(program, argument, names_);
    return entry->second;
  }

private:
  using Key =
      std::tuple<const ir::Type *, ir::ParameterKind, ir::Access, ir::ImageKind, std::string_view>;
  TypeNames &names_;
  std::map<Key, Passing> known_;
};

/// Whether kb_enqueue_packed() takes its arguments, and would be of use: it saves nothing on the
/// way to a layer, or to the rules of a required size.
bool takes_packed(const ir::Program &program, const ir::Kernel &kernel) {
  return !kernel.builtin && !kernel.network && !kernel.required_group_size &&
         kernel.parameters.size() <= KB_MAX_PACKED_ARGS &&
         std::ranges::all_of(kernel.parameters, [&](const ir::Parameter &parameter) {
           if (parameter.kind != ir::ParameterKind::Value)
             return ir::is_buffer(parameter.kind);
           const std::uint64_t size = program.types[parameter.type].size;
           return size == 4 || size == 8;
         });
}

/// The body of the call operator. `values` lists the arguments as kb_arg.
std::string render_call(const Binding &binding, const Wrapper &wrapper, Passings &passings,
                        std::string_view values) {
  static const Template usual = template_named("cpp/call.hpp.in");
  static const Template packed = template_named("cpp/packed_call.hpp.in");
  const ir::Program &program = binding.module->programs[wrapper.program];
  std::string text;
  if (!takes_packed(program, *wrapper.kernel)) {
    usual.append(text, "tables"_a = binding.tables, "index"_a = wrapper.index, "values"_a = values);
    return text;
  }
  CommaList packed_values("        ");
  llvm::SmallString<256> has_svm;
  for (const Argument &argument : wrapper.arguments) {
    if (passings.of(program, argument).is_plain_data)
      packed_values.add({"kb::detail::packed_arg_of(", argument.name, ")"});
    else
      packed_values.add({argument.name, ".packed_arg()"});
    if (ir::is_buffer(argument.parameter->kind))
      has_svm.append({has_svm.empty() ? "" : " || ", argument.name, ".is_svm()"});
  }
  packed.append(text, "tables"_a = binding.tables, "index"_a = wrapper.index,
                "values"_a = packed_values.text(),
                "has_svm"_a = has_svm.empty() ? "false" : has_svm.str());
  return text;
}

void append_object(std::string &out, const Binding &binding, const Wrapper &wrapper,
                   Passings &passings) {
  static const Template usual = template_named("cpp/kernel.hpp.in");
  static const Template nullary = template_named("cpp/nullary_kernel.hpp.in");
  CommaList parameters("      "), bind_parameters("      ");
  CommaList values("        "), named_values("        ");
  parameters.add({"const kb::launch &kb_how"});
  llvm::SmallString<256> members;
  for (const Argument &argument : wrapper.arguments) {
    const Passing &how = passings.of(binding.module->programs[wrapper.program], argument);
    for (CommaList *list : {&parameters, &bind_parameters})
      if (how.by_reference)
        list->add({"const ", how.type, " &", argument.name});
      else
        list->add({how.type, " ", argument.name});
    members.append({"  kb::arg::named<", how.type, "> ", argument.name, ";\n"});
    if (how.is_plain_data)
      values.add({"{&", argument.name, ", 0}"});
    else
      values.add({argument.name, ".raw()"});
    named_values.add({"kb_named.", argument.name, ".raw()"});
  }
  (wrapper.arguments.empty() ? nullary : usual)
      .append(out, "comment"_a = wrapper_comment(wrapper), "name"_a = wrapper.name.cpp,
              "type"_a = wrapper.cpp_type, "args_type"_a = wrapper.args_type.cpp,
              "tables"_a = binding.tables, "index"_a = wrapper.index,
              "parameters"_a = parameters.text(), "bind_parameters"_a = bind_parameters.text(),
              "members"_a = members.str(), "values"_a = values.text(),
              "call"_a = render_call(binding, wrapper, passings, values.text()),
              "named_values"_a = named_values.text());
}

/// Appends to `text`.
std::string render_declarations(const Binding &binding, const Variant &variant,
                                std::string text = {}) {
  TypeNames names(binding, variant);
  if (!variant.types.empty() || !variant.constants.empty())
    text += '\n';
  for (const TypeName &type : variant.types)
    text +=
        fill("cpp/type.hpp.in", "name"_a = type.name.cpp, "scope"_a = "", "target"_a = type.name.c);
  for (const Constant &constant : variant.constants)
    text += fill(constant.is_macro() ? "cpp/export.hpp.in" : "cpp/constant.hpp.in",
                 "name"_a = constant.name.cpp, "target"_a = constant.name.c,
                 "type"_a = names.qualified(constant.type), "tables"_a = binding.tables);
  // The objects need the aliases ahead of them, and the aliases are known once all are seen.
  Passings passings(names);
  for (const Wrapper &wrapper : variant.wrappers)
    if (wrapper.is_declared())
      for (const Argument &argument : wrapper.arguments)
        passings.of(binding.module->programs[wrapper.program], argument);
  text += names.aliases();
  for (const Wrapper &wrapper : variant.wrappers)
    if (wrapper.is_declared())
      append_object(text, binding, wrapper, passings);
  return text;
}

std::string render_selection(const Binding &binding, const Variant &variant,
                             const std::string &key) {
  const std::string scope = fmt::format("::{}::{}", binding.cpp_namespace, variant.cpp_namespace);
  std::string members;
  for (const TypeName &type : variant.types)
    members += "  " + fill("cpp/type.hpp.in", "name"_a = type.name.cpp, "scope"_a = scope,
                           "target"_a = type.name.cpp);
  const auto add_object = [&](const Name &name) {
    members += fill("cpp/variant_object.hpp.in", "name"_a = name.cpp, "scope"_a = scope);
  };
  for (const Constant &constant : variant.constants)
    add_object(constant.name);
  for (const Wrapper &wrapper : variant.wrappers)
    add_object(wrapper.name);
  return fill("cpp/variant.hpp.in", "key"_a = key, "members"_a = members);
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
    namespaces += fill("cpp/namespace.hpp.in", "name"_a = variant.cpp_namespace,
                       "declarations"_a = render_declarations(binding, variant));
    if (!keys[index].empty())
      selections += render_selection(binding, variant, keys[index]);
  }
  return fill("cpp/variants.hpp.in", "namespaces"_a = namespaces, "selections"_a = selections,
              "tables"_a = binding.tables);
}

/// The user's names that the header declares as they are, and that a macro could therefore replace.
std::vector<std::string_view> plain_names(const Binding &binding) {
  std::vector<std::string_view> names;
  for (const llvm::StringRef part : llvm::split(binding.cpp_namespace, "::"))
    names.emplace_back(part);
  for (const Variant &variant : binding.variants) {
    names.emplace_back(variant.cpp_namespace);
    for (const TypeName &type : variant.types)
      names.insert(names.end(), {type.name.cpp, type.type.plain_name});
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
  std::string declarations = first.name.empty()
                                 ? render_declarations(binding, first, room_for_kernels(binding))
                                 : render_variants(binding);
  return template_named("cpp/module.hpp.in")
      .around(std::move(declarations), "suspend_macros"_a = macros.begin,
              "restore_macros"_a = macros.end, "sources"_a = source_names(binding),
              "name"_a = binding.name, "namespace"_a = binding.cpp_namespace,
              "kernel_names"_a = render_kernel_names(binding), "tables"_a = binding.tables);
}

} // namespace kernelbind::emit
