#include "frontend/instrument/functions.hpp"

#include "frontend/compat/clang_versions.hpp"
#include "frontend/input/lexer.hpp"
#include "frontend/instrument/accesses.hpp"
#include "frontend/parser/sema.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kernelbind::frontend::instrument {
namespace {

class FunctionPlanner {
public:
  FunctionPlanner(const clang::FunctionDecl &definition, Plan &plan, Placer &placer)
      : definition_(definition), sources_(definition.getASTContext().getSourceManager()),
        plan_(plan), writer_{plan, placer, definition.getNameAsString()},
        function_(plan.functions[writer_.function]),
        is_kernel_(llvm::any_of(definition.attrs(),
                                [](const clang::Attr *attribute) {
                                  return attribute->getKind() == KB_KERNEL_ATTRIBUTE;
                                })),
        varies_(plan.varying_helpers.contains(writer_.function)),
        returns_pointer_(!varies_ && definition.getReturnType()->isPointerType()) {
    for (const clang::ParmVarDecl *parameter : definition.parameters())
      if (!varies_ && parameter->getType()->isPointerType())
        pointers_.push_back(parameter);
  }

  void run() {
    function_.offset = writer_.placer.offset_of(definition_.getLocation());
    function_.is_kernel = is_kernel_;
    if (!plan_.source.directives_of(writer_.function).empty() && !is_kernel_)
      plan_.exclude(writer_.function, "a macro has the same name");
    if (is_annotated(definition_, std::string(intel_prefix) + "autorun"))
      plan_.exclude(writer_.function, "it starts by itself, so nothing can give it a report");
    for (const clang::FunctionDecl *declaration : definition_.redecls())
      if (!declaration->isImplicit())
        declare(*declaration);
    define();
  }

private:
  void declare(const clang::FunctionDecl &declaration) {
    const clang::FunctionTypeLoc type = declaration.getFunctionTypeLoc();
    if (!type || type.getRParenLoc().isInvalid())
      return plan_.exclude(writer_.function, "it is declared through a typedef");
    const clang::SourceLocation name = declaration.getLocation();
    // The first hidden parameter points to void, so that it can take over the one in `f(void)`.
    const std::size_t open = sources_.getFileOffset(sources_.getSpellingLoc(type.getLParenLoc()));
    const auto first = Lexer(plan_.source.text(), open + 1).next_code();
    std::string hidden = declaration.getNumParams() ? ", void" : "";
    if (hidden.empty() && first && first->text == ")")
      hidden = "void";
    hidden += is_kernel_ ? " __global *kb_report, kb_uint kb_is_open" : " const __private *kb_here";
    for (std::size_t index = 0; index < pointers_.size(); ++index)
      hidden += fmt::format(", {} kb_given_{}", is_kernel_ ? "kb_extent" : "kb_bounds", index);
    if (returns_pointer_)
      hidden += ", __private kb_bounds *kb_result";
    // The count makes configurations disagree where they give it other parameters.
    if (!varies_)
      hidden += fmt::format(" /*{}*/", declaration.getNumParams());

    const Text parameters{{type.getRParenLoc(), true}, hidden};
    const std::size_t offset = sources_.getFileOffset(sources_.getExpansionLoc(name));
    function_.heads.push_back({offset, writer_.placer.offset_of(type.getRParenLoc())});
    if (is_kernel_)
      return writer_.add({.kind = Edit::Declaration}, {parameters});
    writer_.add({.kind = Edit::Declaration},
                {{{name, true}, "KB_HELPER("}, {{name, false}, ")"}, parameters});
    if (!varies_ && !definition_.hasAttr<clang::OverloadableAttr>())
      function_.macros[offset] = macro();
  }

  std::string macro() const {
    std::vector<std::string> given;
    for (unsigned index = 0; index < definition_.getNumParams(); ++index)
      given.push_back(fmt::format("kb_{}", index));
    std::vector<std::string> passed = given;
    passed.emplace_back("kb_here");
    passed.insert(passed.end(), pointers_.size(), unknown_bounds);
    if (returns_pointer_)
      passed.emplace_back("0");
    return fmt::format("#undef {0}\n#define {0}({1}) kb_helper_{0}({2})\n", writer_.function,
                       fmt::join(given, ", "), fmt::join(passed, ", "));
  }

  void define() {
    const auto *body = llvm::cast<clang::CompoundStmt>(definition_.getBody());
    Text prologue{{body->getLBracLoc(), false}};
    const auto places = writer_.place({prologue});
    if (places.empty())
      return plan_.exclude(writer_.function, "a macro that cannot be copied defines it");
    const std::string key = fmt::format("{} {}", places[0].expansion, places[0].offsets[0]);
    Origins origins(writer_, key);
    Body &planned = plan_.bodies[key];
    planned.function = writer_.function;
    const clang::CharSourceRange range = sources_.getExpansionRange(body->getSourceRange());
    planned.span = {sources_.getFileOffset(range.getBegin()),
                    sources_.getFileOffset(range.getEnd())};

    planned.group_size = required_group_size(planned.span.begin);
    writer_.has_group_size = !planned.group_size.empty();

    if (is_kernel_)
      prologue.text = fmt::format(" KB_KERNEL({})", pointers_.size());
    if (returns_pointer_)
      prologue.text = fmt::format(" if (kb_result) *kb_result = {};", unknown_bounds);
    for (std::size_t index = 0; index < pointers_.size(); ++index) {
      const std::string bounds = origins.declare(pointers_[index]);
      planned.parameters.insert(bounds);
      prologue.text += fmt::format(" kb_bounds {} = {};", bounds, given_bounds(index));
    }
    plan_.most_buffers = std::max(plan_.most_buffers, is_kernel_ ? pointers_.size() : 0);
    writer_.add({.kind = Edit::Prologue, .target = key}, {prologue});
    plan_accesses(body, writer_, origins, definition_.getASTContext());
  }

  /// The attribute's arguments, if they mean the same at the start of the body.
  std::string required_group_size(std::size_t body) const {
    const auto *attribute = definition_.getAttr<clang::ReqdWorkGroupSizeAttr>();
    if (!attribute || attribute->isInherited() || !attribute->getRange().getBegin().isFileID() ||
        !attribute->getRange().getEnd().isFileID())
      return "";
    const std::size_t begin = sources_.getFileOffset(attribute->getRange().getBegin());
    const std::size_t end = sources_.getFileOffset(attribute->getRange().getEnd());
    const std::vector<Directive> &directives = plan_.source.directives();
    const auto next = std::ranges::upper_bound(
        directives, begin, {}, [](const Directive &each) { return each.span.begin; });
    if (next != directives.end() && next->span.begin < body)
      return "";
    std::string arguments;
    Lexer lexer(plan_.source.text(), begin);
    lexer.next_code();
    for (auto token = lexer.next_code(); token && token->begin <= end; token = lexer.next_code()) {
      const std::string word = token->spelling();
      if (llvm::any_of(definition_.parameters(), [&](auto *p) { return p->getName() == word; }))
        return "";
      arguments += word + ' ';
    }
    return llvm::count(arguments, ',') == 2 ? arguments : "";
  }

  std::string given_bounds(std::size_t index) {
    if (!is_kernel_)
      return fmt::format("kb_given_{}", index);
    const std::string name = pointers_[index]->getNameAsString();
    if (name.empty())
      return fmt::format("kb_own.kb_buffers[{}] = {}", index, no_bounds);
    const bool has_elements = !pointers_[index]->getType()->getPointeeType()->isIncompleteType();
    return fmt::format(
        "kb_own.kb_buffers[{0}] = kb_parameter(kb_address({1}), kb_given_{0}, {2}, {3})", index,
        name, plan_.label(name), has_elements ? "sizeof *" + name : "0");
  }

  const clang::FunctionDecl &definition_;
  const clang::SourceManager &sources_;
  Plan &plan_;
  Writer writer_;
  Function &function_;
  bool is_kernel_, varies_, returns_pointer_;
  std::vector<const clang::ParmVarDecl *> pointers_;
};

bool declares_global_variable(const clang::DeclContext &scope) {
  return llvm::any_of(scope.decls(), [](const clang::Decl *declaration) {
    if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration))
      return declares_global_variable(*function);
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    return variable && variable->getType().getAddressSpace() == clang::LangAS::opencl_global;
  });
}

} // namespace

void plan_functions(const ParsedFile &parsed, Plan &plan) {
  const clang::SourceManager &sources = parsed.context.getSourceManager();
  const clang::TranslationUnitDecl &file = *parsed.context.getTranslationUnitDecl();
  Placer placer(plan.source, plan.edits, sources, parsed.context.getLangOpts());
  plan.has_global_variables = plan.has_global_variables || declares_global_variable(file);
  for (const clang::Decl *declaration : file.decls()) {
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (!function || !function->doesThisDeclarationHaveABody() ||
        !sources.isWrittenInMainFile(sources.getExpansionLoc(function->getLocation())))
      continue;
    FunctionPlanner(*function, plan, placer).run();
    if (parsed.incomplete_functions.contains(function))
      plan.exclude(function->getNameAsString(), "only its vendor's compiler can read all of it");
  }
}

} // namespace kernelbind::frontend::instrument
