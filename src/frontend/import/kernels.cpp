#include "frontend/import/kernels.hpp"

#include "frontend/advice/hidden_kernels.hpp"
#include "frontend/import/attributes.hpp"
#include "frontend/import/parameters.hpp"
#include "frontend/parser/sema.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <fmt/format.h>

namespace kernelbind::frontend {
namespace {

using clang::FunctionDecl;
using clang::QualType;

class KernelImporter {
public:
  KernelImporter(const ParsedFile &parsed, const Declarations &declarations,
                 const Flattened &flattened, Messages &messages)
      : context_(parsed.context), locator_(parsed.locator), flattened_(flattened),
        messages_(messages), types_(parsed, declarations, flattened, program) {}

  ir::Program program;

  void import(const FunctionDecl &function) {
    ir::Kernel kernel;
    kernel.name = function.getName();
    kernel.location = locator_.cite(function.getLocation(), flattened_);
    kernel.doc = doc_of(function);
    for (const clang::Decl *declaration : function.decls())
      if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(declaration);
          variable && !variable->isInvalidDecl() && !variable->getType()->isIncompleteType() &&
          variable->getType().getAddressSpace() == clang::LangAS::opencl_local)
        kernel.local_bytes += context_.getTypeSizeInChars(variable->getType()).getQuantity();
    const clang::ParmVarDecl *current = nullptr;
    try {
      if (function.isInvalidDecl() || function.isVariadic() ||
          function.hasAttr<clang::OverloadableAttr>() || function.hasAttr<clang::AsmLabelAttr>())
        throw Unsupported{{}, "a kernel needs a plain name and a fixed list of parameters"};
      bool is_intel = import_attributes(function, kernel);
      kernel.parameters.reserve(function.getNumParams());
      for (const clang::ParmVarDecl *declaration : function.parameters()) {
        current = declaration;
        ir::Parameter &parameter = kernel.parameters.emplace_back(parameter_of(*declaration));
        parameter.name = declaration->getName();
        is_intel |= import_attributes(*declaration, parameter);
        kernel.uses_fp64 |= types_.holds_double(parameter.type);
      }
      if (is_intel)
        program.dialect = ir::Dialect::Intel;
    } catch (const Unsupported &problem) {
      return refuse(function, current, problem);
    }
    program.kernels.push_back(std::move(kernel));
  }

private:
  void refuse(const FunctionDecl &function, const clang::ParmVarDecl *parameter,
              const Unsupported &problem) {
    if (messages_.errors() >= limits::errors)
      return;
    std::string subject = fmt::format("kernel '{}'", function.getName().str());
    if (parameter)
      subject = fmt::format("parameter '{}' of {}", parameter->getName().str(), subject);
    messages_.add(Severity::Error,
                  locator_.place(parameter ? parameter->getLocation() : function.getLocation()),
                  fmt::format("cannot wrap {}: {}", subject, problem.reason));
    if (const Place cause = locator_.place(problem.location); cause.file)
      messages_.add(Severity::Note, cause, "declared here");
  }

  const ir::Parameter &parameter_of(const clang::ParmVarDecl &declaration) {
    if (is_annotated(declaration, "kb:channel"))
      throw Unsupported{{}, "the host cannot pass a channel; declare it at program scope"};
    const QualType type = declaration.getType();
    auto known = parameters_.find(type);
    if (known == parameters_.end())
      known = parameters_.try_emplace(type, describe_parameter(type, context_, types_)).first;
    return known->second;
  }

  /// The definition's comment, or else a declaration's.
  std::string doc_of(const FunctionDecl &definition) const {
    for (const FunctionDecl *function : definition.redecls())
      if (const Place place = locator_.place(function->getBeginLoc()); place.file)
        if (std::string doc = doc_comment(place.file->text, place.file->outline, place.offset);
            !doc.empty())
          return doc;
    return {};
  }

  const clang::ASTContext &context_;
  const Locator &locator_;
  const Flattened &flattened_;
  Messages &messages_;
  TypeImporter types_;
  /// Many parameters have the same type.
  llvm::DenseMap<QualType, ir::Parameter> parameters_;
};

} // namespace

ir::Program import_kernels(const ParsedFile &parsed, const Declarations &declarations,
                           const Flattened &flattened, Messages &messages) {
  KernelImporter importer(parsed, declarations, flattened, messages);
  for (const FunctionDecl *kernel : declarations.kernels)
    importer.import(*kernel);
  return std::move(importer.program);
}

void warn_of_missing_kernels(const ParsedFile &parsed, const Declarations &declarations,
                             const Flattened &flattened, const ir::Program &program,
                             Messages &messages) {
  const std::vector<HiddenKernel> hidden_kernels = find_hidden_kernels(parsed.trace, flattened);
  std::set<std::string, std::less<>> known;
  if (!hidden_kernels.empty())
    for (const ir::Kernel &kernel : program.kernels)
      known.insert(kernel.name);
  const auto is_known = [&](std::string_view name) { return known.contains(name); };
  unsigned count = 0;
  for (const HiddenKernel &hidden : hidden_kernels) {
    // Another branch may define the same kernel in another way.
    const bool is_new = hidden.macro_arguments ? llvm::none_of(*hidden.macro_arguments, is_known)
                                               : known.emplace(hidden.name).second;
    if (is_new && ++count <= limits::warnings)
      messages.add(Severity::Warning, hidden.place, hidden.warning());
  }
  for (const FunctionDecl *function : declarations.undefined_kernels)
    if (const std::string name = function->getName().str();
        known.insert(name).second && ++count <= limits::warnings)
      messages.add(
          Severity::Warning, parsed.locator.place(function->getLocation()),
          fmt::format("kernel '{}' gets no wrapper: it is declared and not defined", name));
}

} // namespace kernelbind::frontend
