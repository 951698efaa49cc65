#include "frontend/access/access.hpp"

#include "frontend/access/flow_graph.hpp"
#include "frontend/access/pointers.hpp"

#include <clang/ASTMatchers/ASTMatchFinder.h>

namespace kernelbind::frontend {
namespace {
namespace const_matchers {

using namespace clang::ast_matchers;

bool drops_const(const clang::ExplicitCastExpr &cast) {
  const clang::QualType to = cast.getTypeAsWritten()->getPointeeType();
  if (to.isNull() || to.isConstQualified() || cast.isTypeDependent())
    return false;
  const clang::QualType from = cast.getSubExprAsWritten()->getType();
  if (cast.getTypeAsWritten()->isReferenceType())
    return from.isConstQualified() || cast.getCastKind() == clang::CK_LValueBitCast;
  // An integer, or memory that is seen as a pointer, may hold any address.
  return !from->isPointerType() || from->getPointeeType().isConstQualified() || to->isPointerType();
}

using StatementTest = bool (*)(const clang::Stmt &);

/// It keeps a list of its own, so that a deep expression costs no stack.
AST_MATCHER_P(clang::Stmt, hasPart, StatementTest, test) {
  for (llvm::SmallVector<const clang::Stmt *> pending{&Node}; !pending.empty();) {
    const clang::Stmt *statement = pending.pop_back_val();
    if (!statement)
      continue;
    if (test(*statement))
      return true;
    llvm::append_range(pending, statement->children());
  }
  return false;
}

/// A union may give a pointer another type.
AST_MATCHER(clang::FieldDecl, isMutableOrOverlaysPointer) {
  return Node.isMutable() || (Node.getParent()->isUnion() && holds_pointer(Node.getType()));
}

AST_MATCHER(clang::FunctionDecl, runsBodyFromElsewhere) {
  return Node.isUsed() && !Node.isImplicit() && !Node.isDefaulted() &&
         !Node.getASTContext().getSourceManager().isInSystemHeader(Node.getLocation()) &&
         (!Node.hasBody() || Node.isWeak());
}

AST_MATCHER(clang::Decl, isTemplated) { return Node.isTemplated(); }

/// A template counts by its instances.
bool any_declaration(clang::ASTContext &context, const DeclarationMatcher &matcher) {
  return !match(decl(unless(isTemplated()), matcher), context).empty();
}

bool any_statement(clang::ASTContext &context, StatementTest test) {
  const auto value = expr(hasPart(test));
  return any_declaration(
      context, anyOf(functionDecl(hasBody(hasPart(test))),
                     cxxConstructorDecl(hasAnyConstructorInitializer(withInitializer(value))),
                     varDecl(hasInitializer(value)), fieldDecl(hasInClassInitializer(value))));
}

bool may_make_writable_pointer(const clang::Stmt &statement) {
  const auto *cast = llvm::dyn_cast<clang::ExplicitCastExpr>(&statement);
  return (cast && drops_const(*cast)) || may_make_pointer(statement);
}

bool is_assembly(const clang::Stmt &statement) { return llvm::isa<clang::AsmStmt>(statement); }

/// Whether any C++ code may give a way to write to what is const.
bool may_write_to_const(clang::ASTContext &context) {
  return any_declaration(context, anyOf(functionDecl(runsBodyFromElsewhere()),
                                        fieldDecl(isMutableOrOverlaysPointer()))) ||
         any_statement(context, may_make_writable_pointer) ||
         (any_statement(context, is_assembly) && any_statement(context, exposes_address));
}

} // namespace const_matchers
} // namespace

ir::Program with_access(ir::Program program, const ParsedFile &parsed,
                        const Declarations &declarations, const Flattened &flattened,
                        const std::string &macros) {
  FlowGraph graph(parsed, flattened, macros);
  if (program.language == ir::Language::C) {
    for (std::size_t i = 0; i < program.kernels.size(); ++i)
      graph.apply(*declarations.kernels[i], program.kernels[i]);
    program.outside_functions = graph.outside_functions();
    if (program.kernels.empty())
      program.const_safe_functions = graph.const_safe(declarations.exported_functions);
    return program;
  }
  // The graph does not follow pointers through C++'s references, members and captures. So each
  // parameter may do all that its qualifiers allow, and `const` counts only if nothing can drop it.
  const bool const_may_not_hold = !parsed.is_complete || graph.code_may_differ() ||
                                  const_matchers::may_write_to_const(parsed.context);
  for (ir::Kernel &kernel : program.kernels)
    for (ir::Parameter &parameter : kernel.parameters)
      parameter.access = const_may_not_hold && parameter.kind == ir::ParameterKind::Global
                             ? ir::Access::ReadWrite
                             : parameter.declared_access;
  return program;
}

} // namespace kernelbind::frontend
