#include "frontend/cpp.hpp"

#include "frontend/pointers.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

namespace kernelbind::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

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

/// A mutable member, a union that may change a pointer's type, or a body that is elsewhere.
bool is_way_round_const(const clang::Decl &declaration) {
  if (const auto *field = dyn_cast<clang::FieldDecl>(&declaration))
    return field->isMutable() || (field->getParent()->isUnion() && holds_pointer(field->getType()));
  const auto *function = dyn_cast<clang::FunctionDecl>(&declaration);
  return function && function->isUsed() && !function->isImplicit() && !function->isDefaulted() &&
         !function->getASTContext().getSourceManager().isInSystemHeader(function->getLocation()) &&
         (!function->hasBody() || function->isWeak());
}

/// Walks declarations and statements with lists of its own, so that depth costs no stack.
class ConstSearch {
public:
  bool run(const clang::Decl &root) {
    for (add(&root); !declarations_.empty() || !statements_.empty();) {
      if (statements_.empty() ? read(*declarations_.pop_back_val())
                              : read(*statements_.pop_back_val()))
        return true;
    }
    return false;
  }

private:
  void add(const clang::Decl *declaration) {
    if (declaration && seen_.insert(declaration).second)
      declarations_.push_back(declaration);
  }
  void add(const clang::Stmt *statement) {
    if (statement)
      statements_.push_back(statement);
  }
  void add_all(const auto &range) {
    for (const auto *each : range)
      add(each);
  }

  bool read(const clang::Decl &declaration) {
    if (const auto *scope = dyn_cast<clang::DeclContext>(&declaration))
      add_all(scope->decls());
    add(declaration.getBody());
    if (const auto *functions = dyn_cast<clang::FunctionTemplateDecl>(&declaration))
      add_all(functions->specializations());
    else if (const auto *classes = dyn_cast<clang::ClassTemplateDecl>(&declaration))
      add_all(classes->specializations());
    else if (const auto *variable = dyn_cast<clang::VarDecl>(&declaration))
      add(variable->getInit());
    else if (const auto *field = dyn_cast<clang::FieldDecl>(&declaration))
      add(field->getInClassInitializer());
    else if (const auto *friend_of = dyn_cast<clang::FriendDecl>(&declaration))
      add(friend_of->getFriendDecl());
    else if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&declaration))
      for (const clang::CXXCtorInitializer *initialiser : constructor->inits())
        add(initialiser->getInit());
    return is_way_round_const(declaration);
  }

  bool read(const clang::Stmt &statement) {
    add_all(statement.children());
    if (const auto *lambda = dyn_cast<clang::LambdaExpr>(&statement))
      add(lambda->getLambdaClass());
    if (const auto *cast = dyn_cast<clang::ExplicitCastExpr>(&statement);
        cast && drops_const(*cast))
      return true;
    return may_forge_pointer(statement);
  }

  llvm::SmallVector<const clang::Decl *> declarations_;
  llvm::SmallVector<const clang::Stmt *> statements_;
  llvm::DenseSet<const clang::Decl *> seen_;
};

void add_members(const clang::RecordDecl &record, std::uint64_t offset,
                 std::vector<Member> &members) {
  if (const auto *derived = dyn_cast<clang::CXXRecordDecl>(&record))
    for (const clang::CXXBaseSpecifier &specifier : derived->bases()) {
      const clang::CXXRecordDecl *base = specifier.getType()->getAsCXXRecordDecl();
      const auto &layout = record.getASTContext().getASTRecordLayout(&record);
      add_members(*base, offset + layout.getBaseClassOffset(base).getQuantity(), members);
    }
  for (const clang::FieldDecl *field : record.fields())
    members.push_back({field, offset});
}

} // namespace

std::vector<const clang::Decl *> outer_declarations(const clang::DeclContext &scope) {
  std::vector<const clang::Decl *> list;
  for (const clang::Decl *declaration : scope.decls()) {
    if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
      llvm::append_range(list, outer_declarations(*llvm::cast<clang::DeclContext>(declaration)));
    else
      list.push_back(declaration);
  }
  return list;
}

bool may_write_to_const(clang::ASTContext &context) {
  return ConstSearch().run(*context.getTranslationUnitDecl());
}

void apply_declared_access(ir::Kernel &kernel, bool const_may_not_hold) {
  for (ir::Parameter &parameter : kernel.parameters)
    parameter.access = const_may_not_hold && parameter.kind == ir::ParameterKind::Global
                           ? ir::Access::ReadWrite
                           : parameter.declared_access;
}

std::vector<Member> members_of(const clang::RecordDecl &record) {
  const auto *type = dyn_cast<clang::CXXRecordDecl>(&record);
  if (type && !type->isTriviallyCopyable())
    throw Unfaithful{record.getLocation(),
                     "a class that is not trivially copyable has no host form"};
  std::vector<Member> members;
  add_members(record, 0, members);
  if (!type)
    return members;
  if (members.empty())
    throw Unfaithful{record.getLocation(),
                     "a class with no data has no host form; give it a member"};
  std::set<llvm::StringRef> names;
  for (const auto &[field, offset] : members)
    if (!field->getName().empty() && !names.insert(field->getName()).second)
      throw Unfaithful{field->getLocation(), "a member has the name of a base's member; rename it"};
  return members;
}

std::string flat_name(const clang::TagDecl &tag) {
  if (!tag.getASTContext().getLangOpts().CPlusPlus)
    return tag.getName().str();
  std::string written;
  llvm::raw_string_ostream stream(written);
  tag.getNameForDiagnostic(stream, tag.getASTContext().getPrintingPolicy(), true);
  std::string name;
  for (const char c : written) {
    if (llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c))
      name += c;
    else if (!name.empty() && name.back() != '_')
      name += '_';
  }
  if (written.back() == '>' && name.back() == '_')
    name.pop_back();
  return name;
}

} // namespace kernelbind::frontend
