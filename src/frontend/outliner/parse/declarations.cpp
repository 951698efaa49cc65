#include "frontend/outliner/parse/declarations.hpp"

#include <clang/Basic/SourceManager.h>

namespace kernelbind::outliner {
namespace {

clang::NamedDecl *find_member(const Unit &unit, const clang::Decl *scope, llvm::StringRef name) {
  const auto *context = llvm::dyn_cast_or_null<clang::DeclContext>(scope);
  if (!context)
    return nullptr;
  const auto found = context->lookup(&unit.context().Idents.get(name));
  return found.empty() ? nullptr : found.front();
}

llvm::StringRef outermost_namespace(const clang::Decl &declaration) {
  llvm::StringRef name;
  for (const auto *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(scope))
      name = space->getName();
  return name;
}

bool can_be_called(const clang::CXXRecordDecl &record) {
  const auto call = record.getASTContext().DeclarationNames.getCXXOperatorName(clang::OO_Call);
  return !record.lookup(call).empty() ||
         llvm::any_of(record.bases(), [](const clang::CXXBaseSpecifier &base) {
           return can_be_called(*base.getType()->getAsCXXRecordDecl());
         });
}

/// Of several, the one with most members is taken: the others are likely a reduction's operators.
const clang::CXXRecordDecl *users_function(const clang::CXXRecordDecl *record) {
  if (!record || (!is_library(*record) && can_be_called(*record)))
    return record;
  const clang::CXXRecordDecl *best = nullptr;
  const auto members = [](const clang::CXXRecordDecl *one) {
    return one ? std::distance(one->field_begin(), one->field_end()) : -1;
  };
  const auto consider = [&](clang::QualType part) {
    if (const auto *found = users_function(part->getAsCXXRecordDecl());
        members(found) > members(best))
      best = found;
  };
  for (const clang::CXXBaseSpecifier &base : record->bases())
    consider(base.getType());
  for (const clang::FieldDecl *field : record->fields())
    consider(field->getType());
  return best;
}

void append_expanded(llvm::ArrayRef<clang::TemplateArgument> arguments,
                     std::vector<clang::TemplateArgument> &expanded) {
  for (const clang::TemplateArgument &argument : arguments)
    if (argument.getKind() == clang::TemplateArgument::Pack)
      append_expanded(argument.pack_elements(), expanded);
    else
      expanded.push_back(argument);
}

} // namespace

clang::NamedDecl *find_in_detail(const Unit &unit, llvm::StringRef name) {
  const clang::Decl *sycl = find_member(unit, unit.context().getTranslationUnitDecl(), "sycl");
  return find_member(unit, find_member(unit, sycl, "detail"), name);
}

std::vector<KernelUse> find_kernels(const Unit &unit) {
  using Template = clang::FunctionTemplateDecl;
  auto *outline = llvm::dyn_cast_or_null<Template>(find_in_detail(unit, "outline"));
  auto *run = llvm::dyn_cast_or_null<Template>(find_in_detail(unit, "run_kernel"));
  if (!outline || !run)
    return {};
  std::vector<KernelUse> kernels;
  llvm::DenseSet<clang::FunctionDecl *> entries;
  for (const clang::FunctionDecl *use : outline->specializations()) {
    const std::vector<clang::TemplateArgument> arguments = template_arguments(*use);
    void *position = nullptr;
    clang::FunctionDecl *entry = run->findSpecialization(arguments[1], position);
    if (!entry || !entry->hasBody() || !entries.insert(entry).second)
      continue;
    const clang::CXXRecordDecl *object = arguments[1].getAsType()->getAsCXXRecordDecl();
    const clang::CXXRecordDecl *function = users_function(object);
    kernels.push_back(
        {arguments[0].getAsType(), arguments[1].getAsType(), entry, function ? function : object});
  }
  llvm::stable_sort(kernels, [&](const KernelUse &a, const KernelUse &b) {
    return unit.sources().isBeforeInTranslationUnit(a.function->getLocation(),
                                                    b.function->getLocation());
  });
  return kernels;
}

bool is_standard(const clang::Decl &declaration) {
  const llvm::StringRef name = outermost_namespace(declaration);
  return name == "std" || name.starts_with("__");
}

bool is_library(const clang::Decl &declaration) {
  return is_standard(declaration) || outermost_namespace(declaration) == "sycl";
}

std::vector<clang::TemplateArgument> template_arguments(const clang::Decl &declaration) {
  const clang::TemplateArgumentList *list = nullptr;
  if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration))
    list = function->getTemplateSpecializationArgs();
  else if (const auto *type = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration))
    list = &type->getTemplateArgs();
  else if (const auto *value = llvm::dyn_cast<clang::VarTemplateSpecializationDecl>(&declaration))
    list = &value->getTemplateArgs();
  std::vector<clang::TemplateArgument> arguments;
  if (list)
    append_expanded(list->asArray(), arguments);
  return arguments;
}

const clang::CXXRecordDecl &as_written(const clang::CXXRecordDecl &record) {
  const clang::CXXRecordDecl *pattern = record.getTemplateInstantiationPattern();
  if (const clang::CXXMethodDecl *call = record.getLambdaCallOperator()) {
    const clang::FunctionTemplateDecl *generic = call->getDescribedFunctionTemplate();
    const clang::Decl *from = call->getInstantiatedFromMemberFunction();
    if (generic)
      from = generic->getInstantiatedFromMemberTemplate();
    pattern = from ? llvm::cast<clang::CXXRecordDecl>(from->getDeclContext()) : nullptr;
  }
  return pattern && pattern != &record ? as_written(*pattern) : record;
}

bool has_capture_default(const clang::TagDecl &tag) {
  const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(&tag);
  return record && record->isLambda() && record->getLambdaCaptureDefault() != clang::LCD_None;
}

void add_parts(clang::QualType type, bool follows_pointers, TagSet &parts) {
  const clang::Type *element = type->getBaseElementTypeUnsafe();
  if (follows_pointers && element->isPointerType())
    return add_parts(element->getPointeeType(), true, parts);
  const clang::TagDecl *tag = element->getAsTagDecl();
  if (!tag || !tag->isCompleteDefinition() || !parts.insert(tag))
    return;
  if (const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(tag)) {
    for (const clang::CXXBaseSpecifier &base : record->bases())
      add_parts(base.getType(), follows_pointers, parts);
    for (const clang::FieldDecl *field : record->fields())
      add_parts(field->getType(), follows_pointers, parts);
  }
}

} // namespace kernelbind::outliner
