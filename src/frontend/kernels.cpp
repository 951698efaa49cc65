#include "frontend/kernels.hpp"

#include "frontend/access.hpp"
#include "frontend/attributes.hpp"
#include "frontend/clang_versions.hpp"
#include "frontend/cpp.hpp"
#include "frontend/types.hpp"
#include "ir/spelling.hpp"
#include "source/hidden_kernels.hpp"
#include "source/limits.hpp"

#include <clang/ASTMatchers/ASTMatchFinder.h>
#include <fmt/format.h>

namespace kernelbind::frontend {
namespace {

namespace matchers = clang::ast_matchers;
using clang::FunctionDecl;
using clang::QualType;
using source::Severity;

struct ImageType {
  clang::BuiltinType::Kind builtin;
  std::string_view name;
  std::string_view access;
};

constexpr ImageType image_types[] = {
#define IMAGE_TYPE(Name, Id, Singleton, Access, Suffix) {clang::BuiltinType::Id, #Name, #Access},
#include <clang/Basic/OpenCLImageTypes.def>
};

void describe_image(QualType type, ir::Parameter &parameter) {
  const auto builtin = type->castAs<clang::BuiltinType>()->getKind();
  const ImageType &image = *std::ranges::find(image_types, builtin, &ImageType::builtin);
  parameter.kind = ir::ParameterKind::Image;
  for (int kind = 0; kind <= static_cast<int>(ir::ImageKind::Image3D); ++kind)
    if (ir::spelling(static_cast<ir::ImageKind>(kind)) == image.name)
      parameter.image = static_cast<ir::ImageKind>(kind);
  parameter.declared_access = image.access == "read_only"    ? ir::Access::Read
                              : image.access == "write_only" ? ir::Access::Write
                                                             : ir::Access::ReadWrite;
  parameter.device_spelling = fmt::format("__{} {}_t", image.access, image.name);
}

void describe_pointer(QualType pointee, ir::Parameter &parameter) {
  pointee = pointee.getCanonicalType();
  switch (pointee.getAddressSpace()) {
  case clang::LangAS::opencl_global:
    parameter.kind = ir::ParameterKind::Global;
    parameter.declared_access =
        pointee.isConstQualified() ? ir::Access::Read : ir::Access::ReadWrite;
    break;
  case clang::LangAS::opencl_constant:
    parameter.kind = ir::ParameterKind::Constant;
    parameter.declared_access = ir::Access::Read;
    break;
  case clang::LangAS::opencl_local:
    parameter.kind = ir::ParameterKind::Local;
    break;
  default:
    throw Unfaithful{{}, "a pointer must be to global, constant or local memory"};
  }
}

class KernelImporter : public matchers::MatchFinder::MatchCallback {
public:
  KernelImporter(Job &job, const Locator &locator, clang::ASTContext &context,
                 const std::set<const clang::Decl *> &incomplete_functions)
      : job_(job), locator_(locator), context_(context), types_(context, locator, job.program),
        access_(job, locator, context, incomplete_functions) {}

  AccessAnalysis &access() { return access_; }

  void run(const matchers::MatchFinder::MatchResult &match) override {
    const auto &function = *match.Nodes.getNodeAs<FunctionDecl>("kernel");
    if (function.isThisDeclarationADefinition())
      import(function);
    else if (function.isFirstDecl() && !function.isDefined())
      undefined_.push_back(&function);
  }

  void warn_of_missing_kernels() {
    std::set<std::string, std::less<>> known;
    const auto hidden_kernels = source::find_hidden_kernels(job_.trace, job_.flattened);
    if (!hidden_kernels.empty())
      for (const ir::Kernel &kernel : job_.program.kernels)
        known.insert(kernel.name);
    const auto is_known = [&](std::string_view name) { return known.contains(name); };
    for (const source::HiddenKernel &hidden : hidden_kernels) {
      // Another branch may define the same kernel in another way.
      const bool is_new = hidden.macro_arguments ? llvm::none_of(*hidden.macro_arguments, is_known)
                                                 : known.emplace(hidden.name).second;
      if (is_new && warnings_ < source::limits::warnings)
        warn(hidden.place, hidden.warning());
    }
    for (const FunctionDecl *function : undefined_)
      if (const std::string name = function->getName().str(); known.insert(name).second)
        warn(locator_.place(function->getLocation()),
             fmt::format("kernel '{}' gets no wrapper: it is declared and not defined", name));
    if (job_.program.kernels.empty() && job_.messages.errors() == 0 && job_.request.expects_kernels)
      job_.messages.add(Severity::Warning, {}, // Under -w too: nothing else would say it.
                        "the file defines no kernel, so its module is empty");
  }

private:
  void warn(source::Place place, const std::string &text) {
    if (++warnings_ <= source::limits::warnings && !job_.flags.hides_warnings)
      job_.messages.add(Severity::Warning, place, text);
  }

  void import(const FunctionDecl &function) {
    ir::Kernel kernel;
    kernel.name = function.getName();
    kernel.location = locator_.cite(function.getLocation());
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
        throw Unfaithful{{}, "a kernel needs a plain name and a fixed list of parameters"};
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
        job_.program.dialect = ir::Dialect::Intel;
    } catch (const Unfaithful &problem) {
      return refuse(function, current, problem);
    }
    if (!context_.getLangOpts().CPlusPlus)
      access_.apply(function, kernel);
    job_.program.kernels.push_back(std::move(kernel));
  }

  void refuse(const FunctionDecl &function, const clang::ParmVarDecl *parameter,
              const Unfaithful &problem) {
    if (job_.messages.errors() >= source::limits::errors)
      return;
    std::string subject = fmt::format("kernel '{}'", function.getName().str());
    if (parameter)
      subject = fmt::format("parameter '{}' of {}", parameter->getName().str(), subject);
    job_.messages.add(Severity::Error,
                      locator_.place(parameter ? parameter->getLocation() : function.getLocation()),
                      fmt::format("cannot wrap {}: {}", subject, problem.reason));
    if (const source::Place cause = locator_.place(problem.location); cause.file)
      job_.messages.add(Severity::Note, cause, "declared here");
  }

  /// All that follows from the type, which many parameters share.
  const ir::Parameter &parameter_of(const clang::ParmVarDecl &declaration) {
    if (is_annotated(declaration, "kb:channel"))
      throw Unfaithful{{}, "the host cannot pass a channel; declare it at program scope"};
    const QualType type = declaration.getType();
    if (const auto known = parameters_.find(type); known != parameters_.end())
      return known->second;

    ir::Parameter parameter;
    QualType data = context_.VoidTy;
    if (type->isImageType()) {
      describe_image(type, parameter);
    } else if (type->isSamplerT()) {
      parameter.kind = ir::ParameterKind::Sampler;
      parameter.device_spelling = "sampler_t";
    } else if (const auto *pipe = type->getAs<clang::PipeType>()) {
      data = pipe->getElementType();
      parameter.kind = ir::ParameterKind::Pipe;
      parameter.declared_access = pipe->isReadOnly() ? ir::Access::Read : ir::Access::Write;
      if (const std::string packet = types_.spell(data); !packet.empty())
        parameter.device_spelling =
            fmt::format("__{}_only pipe {}", pipe->isReadOnly() ? "read" : "write", packet);
    } else {
      data = type->isPointerType() ? type->getPointeeType() : type;
      if (type->isPointerType())
        describe_pointer(data, parameter);
      parameter.device_spelling = types_.spell(QualType(type.getCanonicalType().getTypePtr(), 0));
    }
    parameter.type = types_.import(data);
    parameter.written_type = types_.written(type);
    if (parameter.device_spelling.empty())
      throw Unfaithful{{}, "its type has no name; give the struct, union or enum a tag"};
    if (data->isArrayType() && job_.program.types[parameter.type].size == 0)
      throw Unfaithful{{}, "it points to an array of no known size; point to the elements"};
    return parameters_[type] = std::move(parameter);
  }

  /// The definition's comment, or else a declaration's.
  std::string doc_of(const FunctionDecl &definition) const {
    for (const FunctionDecl *function : definition.redecls())
      if (const source::Place place = locator_.place(function->getBeginLoc()); place.file)
        if (std::string doc = doc_comment(place.file->text, place.file->outline, place.offset);
            !doc.empty())
          return doc;
    return {};
  }

  Job &job_;
  const Locator &locator_;
  const clang::ASTContext &context_;
  TypeImporter types_;
  AccessAnalysis access_;
  llvm::DenseMap<QualType, ir::Parameter> parameters_;
  std::vector<const FunctionDecl *> undefined_;
  unsigned warnings_ = 0;
};

} // namespace

void import_kernels(Job &job, const Locator &locator, clang::ASTContext &context,
                    const std::set<const clang::Decl *> &incomplete_functions) {
  KernelImporter importer(job, locator, context, incomplete_functions);
  matchers::MatchFinder finder;
  finder.addMatcher(matchers::functionDecl(matchers::hasAttr(KB_KERNEL_ATTRIBUTE)).bind("kernel"),
                    &importer);
  // Kernels are at file scope, so the matcher need not walk through bodies.
  for (const clang::Decl *declaration : outer_declarations(*context.getTranslationUnitDecl()))
    finder.match(*declaration, context);
  importer.warn_of_missing_kernels();
  if (context.getLangOpts().CPlusPlus) {
    job.program.language = ir::Language::Cpp;
    const bool const_may_not_hold = job.request.signatures_only || !incomplete_functions.empty() ||
                                    importer.access().code_may_differ() ||
                                    may_write_to_const(context);
    for (ir::Kernel &kernel : job.program.kernels)
      apply_declared_access(kernel, const_may_not_hold);
  } else {
    importer.access().describe_linkage(job.program);
  }
}

} // namespace kernelbind::frontend
