#include "frontend/outliner/identity/patterns.hpp"

#include <clang/AST/RecordLayout.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kernelbind::outliner {
namespace {

std::string add_parameter(sycl::Pattern &pattern, std::string_view kind) {
  std::string name = fmt::format("kb_{}", pattern.parameters.size());
  pattern.parameters.push_back(fmt::format("{} {}", kind, name));
  return name;
}

/// The class's own, and not one that it inherits.
const clang::Decl *site_in(const clang::TagDecl &tag) {
  const auto *alias = tag.lookup(&tag.getASTContext().Idents.get("kernelbind_site"))
                          .find_first<clang::TypedefNameDecl>();
  return alias ? alias->getUnderlyingType()->getAsTagDecl() : nullptr;
}

bool is_anonymous_namespace(const clang::DeclContext *scope) {
  const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(scope);
  return space && space->isAnonymousNamespace();
}

} // namespace

bool Patterns::is_hidden(const clang::NamedDecl &declaration) const {
  return !declaration.getIdentifier() || declaration.getIdentifier()->hasMacroDefinition();
}

std::optional<std::string> Patterns::qualified_name(const clang::NamedDecl &declaration) {
  if (is_hidden(declaration))
    return std::nullopt;
  // The host's library may have other inline namespaces.
  const clang::DeclContext *scope = declaration.getDeclContext()->getRedeclContext();
  while (is_anonymous_namespace(scope) || scope->isInlineNamespace()) {
    scope = scope->getParent()->getRedeclContext();
    for (const clang::NamedDecl *found : scope->lookup(declaration.getDeclName()))
      if (found->getUnderlyingDecl()->getCanonicalDecl() != declaration.getCanonicalDecl())
        return std::nullopt;
  }
  std::optional<std::string> outer;
  if (scope->isTranslationUnit()) {
    outer = "";
  } else if (const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(scope)) {
    outer = qualified_name(*space);
  } else if (const auto *tag = llvm::dyn_cast<clang::TagDecl>(scope)) {
    sycl::Pattern pattern; // Nothing can be deduced from the left of `::`.
    if (outer = spell_named(*tag, pattern); !pattern.parameters.empty())
      outer.reset();
  }
  return outer ? std::optional(*outer + "::" + declaration.getName().str()) : std::nullopt;
}

std::optional<std::string> Patterns::spell_named(const clang::TagDecl &tag,
                                                 sycl::Pattern &pattern) {
  if (const clang::TypedefNameDecl *alias = tag.getTypedefNameForAnonDecl())
    return qualified_name(*alias);
  const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&tag);
  if (!instance)
    return qualified_name(tag);
  const auto name = qualified_name(*instance->getSpecializedTemplate());
  if (!name)
    return std::nullopt;
  sycl::Pattern extended = pattern;
  std::vector<std::string> arguments;
  for (const clang::TemplateArgument &argument : template_arguments(tag)) {
    const auto text = spell(argument, extended);
    if (!text)
      return std::nullopt;
    arguments.push_back(*text);
  }
  pattern = std::move(extended);
  return fmt::format("{}<{}>", *name, fmt::join(arguments, ", "));
}

std::optional<std::string> Patterns::spell(const clang::TemplateArgument &argument,
                                           sycl::Pattern &pattern) {
  switch (argument.getKind()) {
  case clang::TemplateArgument::Type:
    return spell(argument.getAsType(), pattern);
  case clang::TemplateArgument::Template:
    return qualified_name(*argument.getAsTemplate().getAsTemplateDecl());
  case clang::TemplateArgument::Integral: {
    const std::uint64_t bits = argument.getAsIntegral().extOrTrunc(64).getZExtValue();
    if (const auto type = name_of(argument.getIntegralType()))
      return fmt::format("static_cast<{}>({}ULL)", *type, bits);
    std::string name = add_parameter(pattern, "auto");
    pattern.conditions.push_back(fmt::format(
        "typename sites::only_if<static_cast<unsigned long long>({}) == {}ULL>::type", name, bits));
    return name;
  }
  case clang::TemplateArgument::Declaration:
    // An overloaded name would need a cast, and a member may be private.
    if (const clang::ValueDecl *target = argument.getAsDecl();
        argument.getParamTypeForDecl()->isPointerType() && !target->getType()->isArrayType() &&
        template_arguments(*target).empty())
      if (const auto name = qualified_name(*target);
          name && target->getDeclContext()->lookup(target->getDeclName()).isSingleResult())
        return '&' + *name;
    [[fallthrough]];
  default:
    return add_parameter(pattern, "auto");
  }
}

std::string Patterns::parameter_for(const clang::TagDecl &tag, sycl::Pattern &pattern) {
  std::string name = add_parameter(pattern, "class");
  const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(&tag);
  if (!record || !record->hasDefinition())
    return name;
  const auto *site = llvm::cast_or_null<clang::TagDecl>(site_in(*record));
  if (!site) {
    unnamed_.insert(record);
    return name;
  }
  if (site_of_.count(record) == 0) {
    sycl::Pattern inner;
    inner.type = spell(*site, inner);
    const std::size_t index = site_indexes_.try_emplace(inner, site_indexes_.size()).first->second;
    site_of_[record] = index;
  }
  pattern.conditions.push_back(fmt::format(
      "typename kb_site_{0}<sites::site_of<{1}, {2}>>::template kb_check<{1}>", site_of_[record],
      name, template_arguments(*site).front().getAsIntegral().getZExtValue()));
  return name;
}

std::string Patterns::spell(const clang::TagDecl &tag, sycl::Pattern &pattern) {
  const std::size_t parameters = pattern.parameters.size();
  const auto name = site_in(tag) ? std::nullopt : spell_named(tag, pattern);
  if (!name)
    return parameter_for(tag, pattern);
  if (pattern.parameters.size() > parameters && held_.contains(&tag) && !is_library(tag))
    pattern.conditions.push_back(
        fmt::format("typename sites::same_layout<{0}, sizeof({0}) == {1}>::type", *name,
                    unit_.context()
                        .getASTRecordLayout(llvm::cast<clang::RecordDecl>(&tag))
                        .getSize()
                        .getQuantity()));
  // A function or a variable may hide the name, as with `stat`.
  const bool needs_keyword = llvm::any_of(
      tag.getDeclContext()->getRedeclContext()->lookup(tag.getDeclName()),
      [](const clang::NamedDecl *found) { return llvm::isa<clang::ValueDecl>(found); });
  return needs_keyword && tag.getIdentifier() ? tag.getKindName().str() + ' ' + *name : *name;
}

std::string Patterns::spell(clang::QualType type, sycl::Pattern &pattern) {
  const clang::ASTContext &context = unit_.context();
  type = type.getCanonicalType();
  if (const clang::ConstantArrayType *array = context.getAsConstantArrayType(type))
    return fmt::format("sites::array_of<{}, {}>", spell(array->getElementType(), pattern),
                       array->getSize().getZExtValue());
  std::string text;
  if (const clang::TagDecl *tag = type->getAsTagDecl())
    text = spell(*tag, pattern);
  else if (type->isPointerType())
    text = spell(type->getPointeeType(), pattern) + " *";
  else if (type->isReferenceType())
    text = spell(type->getPointeeType(), pattern) + (type->isLValueReferenceType() ? " &" : " &&");
  else if (type->isNullPtrType())
    text = "decltype(nullptr)";
  else if (const auto *builtin = type->getAs<clang::BuiltinType>())
    text = builtin->getName(context.getPrintingPolicy());
  else
    text = add_parameter(pattern, "class");
  return text + (type.isConstQualified() ? " const" : "") +
         (type.isVolatileQualified() ? " volatile" : "");
}

sycl::Pattern Patterns::of(clang::QualType type) {
  sycl::Pattern pattern;
  pattern.type = spell(type, pattern);
  return pattern;
}

std::optional<std::string> Patterns::name_of(clang::QualType type) {
  const sycl::Pattern pattern = of(type);
  return pattern.parameters.empty() ? std::optional(pattern.type) : std::nullopt;
}

std::optional<std::string> Patterns::name_of(const clang::TagDecl &tag) {
  sycl::Pattern pattern;
  const std::string text = spell(tag, pattern);
  return pattern.parameters.empty() ? std::optional(text) : std::nullopt;
}

std::vector<sycl::Site> Patterns::sites(const TagSet &shared) const {
  std::vector<sycl::Site> sites(site_indexes_.size());
  for (const auto &[pattern, index] : site_indexes_)
    sites[index].pattern = pattern;
  for (const clang::TagDecl *tag : shared)
    if (const auto found = site_of_.find(tag); found != site_of_.end()) {
      const auto &layout = unit_.context().getASTRecordLayout(llvm::cast<clang::RecordDecl>(tag));
      sites[found->second].size = layout.getSize().getQuantity();
      sites[found->second].alignment = layout.getAlignment().getQuantity();
    }
  return sites;
}

} // namespace kernelbind::outliner
