#include "frontend/outliner/device/codegen.hpp"

#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace kernelbind::outliner {
namespace {

bool is_device_data(const clang::VarDecl &variable) {
  const clang::ASTContext &context = variable.getASTContext();
  const clang::QualType type = variable.getType();
  if (type.hasAddressSpace())
    return true;
  const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return (type.isConstant(context) || type->isReferenceType()) && variable.hasInit() &&
         variable.hasConstantInitialization() && !(record && record->hasMutableFields());
}

/// Clang compiles an inline definition, or an implicit instantiation, only once it is used.
template <class Definition>
void make_lazy(Definition &definition) {
  definition.setImplicitlyInline();
  if (definition.getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition)
    definition.setTemplateSpecializationKind(clang::TSK_ImplicitInstantiation);
}

/// Returns whether Clang should be told of it.
bool prepare_for_use(clang::DeclaratorDecl &declaration) {
  if (auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    // Clang finds those in classes by itself.
    if (!function->doesThisDeclarationHaveABody() || function->getLexicalDeclContext()->isRecord())
      return false;
    make_lazy(*function);
  } else if (auto &variable = llvm::cast<clang::VarDecl>(declaration); is_device_data(variable)) {
    if (variable.isThisDeclarationADefinition() != clang::VarDecl::DeclarationOnly)
      make_lazy(variable);
  } else {
    return false;
  }
  return !declaration.getASTContext().DeclMustBeEmitted(&declaration);
}

} // namespace

DeviceCode generate_code(const Unit &unit, const std::vector<KernelUse> &kernels,
                         llvm::LLVMContext &context) {
  clang::CompilerInstance &compiler = unit.compiler;
  const std::unique_ptr<clang::CodeGenerator> generator(
      clang::CreateLLVMCodeGen(compiler.getDiagnostics(), "kernels",
                               &compiler.getVirtualFileSystem(), compiler.getHeaderSearchOpts(),
                               compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), context));
  generator->Initialize(unit.context());
  for (clang::DeclaratorDecl *declaration : unit.declarations)
    if (prepare_for_use(*declaration))
      generator->HandleTopLevelDecl(clang::DeclGroupRef(declaration));
  for (const KernelUse &kernel : kernels)
    generator->GetAddrOfGlobal(kernel.entry, false);
  generator->HandleTranslationUnit(unit.context());
  if (unit.has_errors())
    return {};
  DeviceCode code;
  for (const KernelUse &kernel : kernels)
    code.entries.push_back(
        generator->GetModule()->getFunction(generator->GetMangledName(kernel.entry)));
  code.module = std::unique_ptr<llvm::Module>(generator->ReleaseModule());
  return code;
}

} // namespace kernelbind::outliner
