#include "frontend/import/kernels.hpp"

#include "frontend/advice/hidden_kernels.hpp"
#include "frontend/compat/clang_versions.hpp"
#include "frontend/import/parameters.hpp"
#include "frontend/parser/sema.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/AST/TypeOrdering.h>
#include <fmt/format.h>

namespace kernelbind::frontend {
namespace {

using clang::AnnotateAttr;
using clang::FunctionDecl;
using clang::QualType;
using llvm::StringRef;

class IntelAttribute {
public:
  IntelAttribute(const AnnotateAttr &annotation, const clang::ASTContext &context)
      : annotation_(annotation), context_(context) {}

  StringRef name() const { return annotation_.getAnnotation().drop_front(intel_prefix.size()); }
  unsigned count() const { return annotation_.args_size(); }

  std::uint64_t number(unsigned index = 0) const {
    clang::Expr::EvalResult result;
    if (index >= count() || annotation_.args_begin()[index]->isValueDependent() ||
        !annotation_.args_begin()[index]->EvaluateAsInt(result, context_) ||
        result.Val.getInt().isNegative())
      refuse("a constant that is not negative; a macro in it may need -D");
    return result.Val.getInt().getLimitedValue();
  }

  std::uint64_t size(unsigned index = 0) const {
    const std::uint64_t value = number(index);
    if (value == 0)
      refuse("sizes above zero");
    return value;
  }

  ir::Extent extent() const {
    return {size(0), count() > 1 ? size(1) : 1, count() > 2 ? size(2) : 1};
  }

  std::string text() const {
    const auto *literal =
        count() == 1 ? llvm::dyn_cast<clang::StringLiteral>(*annotation_.args_begin()) : nullptr;
    if (!literal)
      refuse("one string");
    return literal->getBytes().str();
  }

private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    throw Unsupported{annotation_.getLocation(),
                      fmt::format("'{}' needs {}", name().str(), wanted)};
  }

  const AnnotateAttr &annotation_;
  const clang::ASTContext &context_;
};

std::vector<IntelAttribute> intel_attributes(const clang::Decl &declaration) {
  std::vector<IntelAttribute> found;
  for (const auto *annotation : declaration.specific_attrs<AnnotateAttr>())
    if (annotation->getAnnotation().starts_with(intel_prefix))
      found.emplace_back(*annotation, declaration.getASTContext());
  return found;
}

/// Both return whether they met an attribute of Intel's, and throw Unsupported for a bad argument.
bool import_attributes(const clang::FunctionDecl &function, ir::Kernel &kernel) {
  const clang::ASTContext &context = function.getASTContext();
  if (const auto *required = function.getAttr<clang::ReqdWorkGroupSizeAttr>())
    kernel.required_group_size = {group_size(required->getXDim(), context),
                                  group_size(required->getYDim(), context),
                                  group_size(required->getZDim(), context)};
  const auto attributes = intel_attributes(function);
  for (const IntelAttribute &attribute : attributes) {
    const StringRef name = attribute.name();
    if (name == "autorun")
      kernel.autorun = true;
    else if (name == "max_global_work_dim")
      kernel.single_work_item = attribute.number() == 0;
    else if (name == "uses_global_work_offset")
      kernel.forbids_offset = attribute.number() == 0;
    else if (name == "num_compute_units")
      kernel.compute_units = attribute.extent();
    else if (name == "max_work_group_size" && attribute.count() == 1)
      kernel.max_group_items = attribute.size();
    else if (name == "max_work_group_size")
      kernel.max_group_size = attribute.extent();
  }
  return !attributes.empty();
}

bool import_attributes(const clang::ParmVarDecl &declaration, ir::Parameter &parameter) {
  const auto attributes = intel_attributes(declaration);
  for (const IntelAttribute &attribute : attributes) {
    if (attribute.name() == "local_mem_size")
      parameter.local_mem_size = attribute.size();
    else if (attribute.name() == "buffer_location")
      parameter.buffer_location = attribute.text();
  }
  return !attributes.empty();
}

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
  importer.program.kernels.reserve(declarations.kernels.size());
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
