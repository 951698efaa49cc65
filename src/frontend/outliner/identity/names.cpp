#include "frontend/outliner/identity/names.hpp"

#include "printer/print.hpp"

#include <llvm/ADT/StringExtras.h>

namespace kernelbind::outliner {
namespace {

/// Words with spaces between. `unnamed` stands for sycl::detail::unnamed.
std::string words_of(clang::QualType type, const std::string &unnamed);

std::string own_word(const clang::Decl &declaration) {
  const clang::IdentifierInfo *name = llvm::cast<clang::NamedDecl>(declaration).getIdentifier();
  return name ? name->getName().str() + ' ' : "";
}

std::string argument_words(const clang::Decl &declaration, const std::string &unnamed) {
  std::string words;
  std::vector<clang::TemplateArgument> arguments = template_arguments(declaration);
  if (is_library(declaration) && arguments.size() > 1) // The rest are mostly defaults.
    arguments.resize(1);
  for (const clang::TemplateArgument &argument : arguments)
    if (argument.getKind() == clang::TemplateArgument::Type)
      words += words_of(argument.getAsType(), unnamed) + ' ';
    else if (argument.getKind() == clang::TemplateArgument::Integral)
      words += llvm::toString(argument.getAsIntegral(), 10) + ' ';
  return words;
}

std::string words_of(clang::QualType type, const std::string &unnamed) {
  const clang::TagDecl *tag = type->getAsTagDecl();
  if (!tag)
    return type->isBuiltinType() ? type.getCanonicalType().getUnqualifiedType().getAsString() : "";
  if (is_library(*tag) && tag->getName() == "unnamed")
    return unnamed;
  if (is_library(*tag) && tag->getName() == "closure")
    return "";
  if (is_library(*tag) && tag->getName() == "reqd_work_group_size")
    return words_of(template_arguments(*tag).back().getAsType(), unnamed);
  return own_word(*tag) + argument_words(*tag, unnamed);
}

/// The nearest class with a name, or else the nearest such function with its class.
std::string function_words(const clang::CXXRecordDecl &function) {
  std::string names, arguments;
  for (const clang::DeclContext *scope = &function; !scope->isFileContext();
       scope = scope->getParent()) {
    if (!scope->isRecord() && !scope->isFunctionOrMethod())
      continue;
    const clang::Decl &declaration = *clang::Decl::castFromDeclContext(scope);
    names.insert(0, own_word(declaration));
    arguments.insert(0, argument_words(declaration, ""));
    if (!names.empty() && !llvm::isa<clang::CXXMethodDecl>(declaration))
      break;
  }
  if (const clang::Decl *variable = function.isLambda() ? function.getLambdaContextDecl() : nullptr;
      names.empty() && variable)
    names = own_word(*variable);
  return (names.empty() ? "lambda " : names) + arguments;
}

} // namespace

std::string kernel_label(const KernelUse &kernel) {
  return words_of(kernel.name, function_words(*kernel.function));
}

std::string Names::claim(llvm::StringRef wanted) {
  constexpr std::size_t longest = 60; // FPGA tools make longer names of it.
  std::string base;
  for (const char c : wanted)
    if (llvm::isAlnum(c))
      base += c;
    else if (!base.empty() && base.back() != '_')
      base += '_';
  base = llvm::StringRef(base).take_front(longest).rtrim('_').str();
  if (base.empty() || llvm::isDigit(base.front()))
    base.insert(0, "x");
  if (printer::is_reserved(base)) // An ending would not help a name with a reserved start.
    base = printer::is_reserved(base + ending_) ? "x_" + base : base + ending_;
  unsigned &count = counts_[base];
  std::string name = base;
  while (!taken_.insert(name).second)
    name = llvm::StringRef(base).rtrim('_').str() + '_' + std::to_string(++count + 1);
  return name;
}

} // namespace kernelbind::outliner
