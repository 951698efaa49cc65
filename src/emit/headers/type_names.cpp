#include "emit/headers/type_names.hpp"

#include "emit/text/templates.hpp"
#include "support/strings.hpp"

#include <set>

namespace kernelbind::emit {

TypeNames::TypeNames(const Binding &binding, const Variant &variant)
    : scope_(concat("::", binding.cpp_namespace, "::", variant.cpp_namespace,
                    variant.cpp_namespace.empty() ? "" : "::")) {
  for (const TypeName &type : variant.types)
    if (!type.type.definition.empty())
      cpp_names_.emplace(type.name.c, type.name.cpp);
}

std::string TypeNames::qualified(const std::string &c_type) const {
  const auto found = cpp_names_.find(c_type);
  return found == cpp_names_.end() ? c_type : scope_ + found->second;
}

std::string TypeNames::alias(const Argument &argument, std::string parameter_type) {
  const auto found = cpp_names_.find(argument.type);
  if (found == cpp_names_.end() || !ir::is_buffer(argument.parameter->kind))
    return parameter_type;
  const std::string_view scope = argument.parameter->declared_access == ir::Access::Read
                                     ? "kb_buffer_of_const"
                                     : "kb_buffer_of";
  std::string name = concat(scope, "::", found->second);
  if (const auto [entry, fresh] = declarations_.try_emplace(name); fresh)
    entry->second = fill("cpp/buffer_of.hpp.in", "scope"_a = scope, "name"_a = found->second,
                         "type"_a = parameter_type);
  return name;
}

std::string TypeNames::aliases() const {
  std::string text;
  for (const auto &[name, declaration] : declarations_)
    text += declaration;
  return text;
}

std::string render_kernel_names(const Binding &binding) {
  std::string text;
  std::set<std::string_view> seen;
  for (const Variant &variant : binding.variants)
    for (const TypeName &each : variant.types)
      if (!each.type.plain_name.empty() && seen.insert(each.type.base).second)
        text += fill("cpp/kernel_name.hpp.in", "shared"_a = each.type.base,
                     "name"_a = each.type.plain_name);
  return text;
}

} // namespace kernelbind::emit
