#include "frontend/import/exports.hpp"

#include "frontend/import/name_graph.hpp"
#include "support/globs.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <fmt/format.h>

namespace kernelbind::frontend {
namespace {

constexpr std::string_view probe_prefix = "kb_export_";

/// Keeps the places of errors: after one, Clang's tree may hold a guess at what was meant.
struct ErrorOffsets : clang::DiagnosticConsumer {
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) noexcept override {
    if (level >= clang::DiagnosticsEngine::Error && diagnostic.getLocation().isValid())
      offsets.insert(
          diagnostic.getSourceManager().getDecomposedExpansionLoc(diagnostic.getLocation()).second);
  }

  std::set<std::size_t> offsets;
};

std::optional<ir::Export> as_number(const std::string &name, clang::QualType type,
                                    const clang::APValue &value, const clang::ASTContext &context) {
  using enum ir::Scalar;
  const std::uint64_t bits = context.getTypeSize(type);
  if (value.isFloat() && bits <= 64) {
    llvm::APFloat wide = value.getFloat();
    bool is_inexact = false;
    wide.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &is_inexact);
    return ir::Export{name, bits == 64 ? Double : Float, wide.convertToDouble()};
  }
  if (!value.isInt() || bits > 64)
    return std::nullopt;
  static constexpr ir::Scalar integers[][2] = {
      {Char, UChar}, {Short, UShort}, {Int, UInt}, {Long, ULong}};
  const ir::Scalar scalar =
      type->isBooleanType()
          ? Int
          : integers[llvm::Log2_64(bits / 8)][value.getInt().isUnsigned() ? 1 : 0];
  return ir::Export{name, scalar,
                    static_cast<std::int64_t>(value.getInt().extOrTrunc(64).getZExtValue())};
}

std::optional<ir::Export> evaluate(const std::string &name, const clang::Expr *expression,
                                   const clang::ASTContext &context) {
  if (!expression || expression->containsErrors() || expression->isValueDependent() ||
      !(expression->getType()->isArithmeticType() || expression->getType()->isEnumeralType()))
    return std::nullopt;
  // `1, 2` is a list, though it reads as an expression.
  const auto *list = llvm::dyn_cast<clang::BinaryOperator>(expression->IgnoreParens());
  clang::Expr::EvalResult result;
  if ((list && list->isCommaOp()) || !expression->EvaluateAsRValue(result, context) ||
      result.HasSideEffects || (result.HasUndefinedBehavior && result.Val.isInt()))
    return std::nullopt;
  return as_number(name, expression->getType(), result.Val, context);
}

class ExportFinder {
public:
  ExportFinder(const ir::Program &program, const ExportRequest &request)
      : globs_(request.globs), macros_(program.final_macros.begin(), program.final_macros.end()),
        graph_(program.source, request.options.flags.for_driver), text_(program.source + '\n'),
        source_size_(program.source.size()) {
    const std::set<std::string> unsafe = graph_.unsafe_macros();
    for (const std::string &name : macros_) {
      if (!globs_.match(name))
        continue;
      found_[name] = std::nullopt;
      if (unsafe.contains(name))
        continue;
      const std::size_t begin = text_.size();
      text_ += fmt::format("typedef __typeof__(({})) {}{};\n", name, probe_prefix, name);
      probes_[name] = {begin, text_.size()};
    }
  }

  const std::string &text() const { return text_; }
  ErrorOffsets errors;

  void read(const ParsedFile &parsed) {
    read_scope(*parsed.context.getTranslationUnitDecl(), parsed);
  }

  std::vector<ir::Export> finish(const std::set<std::string> &late_macros, Messages &messages) {
    const std::map<std::string, std::string> causes = graph_.dependents(late_macros);
    std::vector<ir::Export> exports;
    for (const auto &[name, number] : found_) {
      const auto cause = causes.find(name);
      if (number && cause == causes.end())
        exports.push_back(*number);
      else if (globs_.names(name))
        messages.add(Severity::Error, {},
                     fmt::format("cannot export '{}': {}", name,
                                 cause == causes.end()
                                     ? "it is not one number that is known at generation"
                                     : fmt::format("macro {} gets its value at run time, from "
                                                   "--require or --options-for",
                                                   cause->second)));
    }
    return exports;
  }

private:
  void read_scope(const clang::DeclContext &scope, const ParsedFile &parsed) {
    for (const clang::Decl *declaration : scope.decls()) {
      if (!parsed.locator.visit(declaration->getLocation()))
        continue;
      if (const auto *named = llvm::dyn_cast<clang::NamedDecl>(declaration);
          named && named->getIdentifier() && !llvm::isa<clang::FieldDecl>(named))
        read_declaration(*named, parsed);
      if (llvm::isa<clang::TagDecl, clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
        read_scope(*llvm::cast<clang::DeclContext>(declaration), parsed);
      previous_ = declaration;
    }
  }

  void read_declaration(const clang::NamedDecl &declaration, const ParsedFile &parsed) {
    const std::string name = declaration.getName().str();
    if (name.starts_with(probe_prefix))
      return read_probe(name.substr(probe_prefix.size()), declaration, parsed.context);
    const Span span = span_of(declaration, parsed.context.getSourceManager());
    if (span.begin >= source_size_) // A probe has made Clang declare it, as a built-in function.
      return;
    graph_.add_declaration(name, span);
    if (!globs_.match(name) || macros_.contains(name) ||
        !declaration.getDeclContext()->getRedeclContext()->isTranslationUnit())
      return;
    std::optional<ir::Export> &number = found_[name];
    if (const auto *enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(&declaration))
      number = as_number(name, enumerator->getType(), clang::APValue(enumerator->getInitVal()),
                         parsed.context);
    else if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
             variable && variable->getType().isConstant(parsed.context) &&
             !variable->getType()->isSamplerT())
      number = evaluate(name, variable->getAnyInitializer(), parsed.context);
  }

  void read_probe(const std::string &name, const clang::NamedDecl &probe,
                  const clang::ASTContext &context) {
    const auto span = probes_.find(name);
    const auto *alias = llvm::dyn_cast<clang::TypedefNameDecl>(&probe);
    if (span == probes_.end() || !alias ||
        errors.offsets.lower_bound(span->second.begin) !=
            errors.offsets.lower_bound(span->second.end))
      return;
    if (const auto *type = alias->getUnderlyingType()->getAs<clang::TypeOfExprType>())
      found_[name] = evaluate(name, type->getUnderlyingExpr(), context);
  }

  /// The text that decides what a declaration means, with the branches that were off in it.
  Span span_of(const clang::NamedDecl &declaration, const clang::SourceManager &sources) const {
    const auto start_of = [&](const clang::Decl &other) -> std::size_t {
      return sources.getFileOffset(sources.getExpansionLoc(other.getBeginLoc()));
    };
    const auto end_of = [&](const clang::Decl &other) -> std::size_t {
      return sources.getFileOffset(sources.getExpansionRange(other.getEndLoc()).getEnd());
    };
    const auto *enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(&declaration);
    if (!enumerator)
      return {start_of(declaration), graph_.next_symbol(end_of(declaration), ";")};
    // Without a value of its own, it counts on from the one before, or from the start.
    const clang::Decl *first = enumerator;
    if (const auto *list = llvm::cast<clang::Decl>(enumerator->getDeclContext());
        !enumerator->getInitExpr())
      first = previous_ && previous_->getDeclContext() == enumerator->getDeclContext() ? previous_
                                                                                       : list;
    return {start_of(*first), graph_.next_symbol(end_of(declaration), ",;")};
  }

  support::Globs globs_;
  std::set<std::string> macros_;
  NameGraph graph_;
  std::string text_;
  std::size_t source_size_;
  std::map<std::string, Span> probes_;
  const clang::Decl *previous_ = nullptr;
  /// All that a glob matches, with its value if it is a number.
  std::map<std::string, std::optional<ir::Export>> found_;
};

} // namespace

std::vector<ir::Export> find_exports(const ir::Program &program, const ExportRequest &request,
                                     Messages &messages, os::Worker &worker) {
  ExportFinder finder(program, request);
  Flags flags = request.options.flags;
  flags.preincludes.clear(); // They are in the text.
  const std::map<std::string, std::string> memory_files{{program.file, finder.text()}};
  FileSet files(memory_files, {});
  if (const File *file = files.open(program.file); !file->problem.empty()) {
    messages.add(Severity::Error, {}, "cannot read the file for --export: " + file->problem);
    return {};
  }
  DialectAdapter adapter(files, program.file, flags, request.dialect);
  run_clang({.path = program.file,
             .flags = flags,
             .advice = request.options.advice,
             .skips_bodies = true,
             .diagnostics = &finder.errors},
            files, adapter, messages, worker, [&](const ParsedFile &parsed) {
              finder.read(parsed);
              return ir::Program();
            });
  return finder.finish(request.late_macros, messages);
}

} // namespace kernelbind::frontend
