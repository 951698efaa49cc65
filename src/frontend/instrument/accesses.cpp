#include "frontend/instrument/accesses.hpp"

#include "frontend/compat/clang_versions.hpp"
#include "frontend/instrument/built_ins.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

namespace kernelbind::frontend::instrument {
namespace {

using clang::ArraySubscriptExpr;
using clang::Expr;
using llvm::dyn_cast;
using llvm::isa;

/// Each check names its operand twice, so the driver's work doubles with each one around it.
constexpr unsigned most_nested_checks = 10;

/// The way to an lvalue, from the variable or the pointer that it starts at.
struct Path {
  const Expr *whole = nullptr;
  /// Without the vector's components, which have no address. Where `->` picks those, the pointer.
  const Expr *addressed = nullptr;
  const Expr *arrow = nullptr; ///< That `->`.
  const Expr *pointer = nullptr;
  clang::SourceLocation user; ///< The token that goes through the pointer, or the first subscript.
  std::vector<const ArraySubscriptExpr *> subscripts; ///< Those of arrays and vectors.
  std::vector<const Expr *> operands;                 ///< What is evaluated on the way.
  std::string obstacle;                               ///< Why it cannot be checked.
  bool is_packed = false;                             ///< It may be less aligned than its type.
  bool is_in_union = false;

  /// What opens the argument `kb_x`.
  std::string bracket() const {
    return is_packed ? "KB_PACKED(" : is_in_union ? "KB_IN_UNION(" : "(";
  }
};

/// The last member of a struct, with one element or none, stands for any number.
bool has_known_length(const Expr *array, const clang::ASTContext &context) {
  const auto *type = context.getAsConstantArrayType(array->getType());
  const auto *member = dyn_cast<clang::MemberExpr>(array->IgnoreParens());
  const auto *field = member ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
  if (!type || !field || type->getSize().ugt(1))
    return type != nullptr;
  const auto fields = field->getParent()->fields();
  return field->getFieldIndex() + 1 != std::distance(fields.begin(), fields.end());
}

/// Adds a subscript, and returns its array or vector. Null if it has a pointer.
const Expr *add_subscript(Path &path, const ArraySubscriptExpr *subscript,
                          const clang::ASTContext &context) {
  path.operands.push_back(subscript->getIdx());
  path.user = subscript->getRBracketLoc();
  const Expr *base = subscript->getBase();
  const Expr *array = decayed_array(base);
  if (!array && base->getType()->isPointerType()) {
    path.pointer = base;
    return nullptr;
  }
  const Expr *indexed = array ? array : base;
  if (array && !has_known_length(array, context)) {
    if (isa<clang::DeclRefExpr>(array->IgnoreParens()))
      path.obstacle = "the array's length is not known";
  } else if (base != subscript->getLHS()) {
    path.obstacle = "its index stands before its array";
  } else if (!indexed->isLValue() || indexed->refersToVectorElement() ||
             isa<clang::CompoundLiteralExpr>(indexed->IgnoreParens())) {
    path.obstacle = "it is of a temporary value";
  } else {
    path.subscripts.push_back(subscript);
  }
  return indexed;
}

void add_member(Path &path, const clang::MemberExpr &member, const clang::ASTContext &context) {
  const clang::QualType base = member.getBase()->getType();
  const clang::QualType record = member.isArrow() ? base->getPointeeType() : base;
  const clang::CharUnits alignment =
      std::min(context.getDeclAlign(member.getMemberDecl()), context.getTypeAlignInChars(record));
  path.is_packed |= alignment < context.getTypeAlignInChars(path.addressed->getType());
  path.is_in_union |= record->isUnionType();
}

Path path_to(const Expr *lvalue, const clang::ASTContext &context) {
  Path path;
  path.whole = path.addressed = lvalue;
  while (const auto *lanes =
             dyn_cast<clang::ExtVectorElementExpr>(path.addressed->IgnoreParens())) {
    path.addressed = lanes->getBase();
    if (lanes->isArrow()) {
      path.arrow = lanes;
      path.operands = {path.pointer = lanes->getBase()};
      path.user = lanes->getAccessorLoc();
      return path;
    }
  }
  for (const Expr *step = path.addressed; step;) {
    step = step->IgnoreParens();
    const auto *member = dyn_cast<clang::MemberExpr>(step);
    const auto *unary = dyn_cast<clang::UnaryOperator>(step);
    if (member)
      add_member(path, *member, context);
    if (member && !member->isArrow()) {
      step = member->getBase();
    } else if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(step)) {
      step = add_subscript(path, subscript, context);
    } else if (member || (unary && unary->getOpcode() == clang::UO_Deref)) {
      path.pointer = member ? member->getBase() : unary->getSubExpr();
      path.user = member ? member->getEndLoc() : unary->getOperatorLoc();
      break;
    } else {
      if (!isa<clang::DeclRefExpr>(step))
        path.operands.push_back(step);
      break;
    }
  }
  if (path.pointer)
    path.operands.push_back(path.pointer);
  return path;
}

/// How a report names an array: `tile`, `tile[]` for one of its rows, or `cells[].weights`.
std::string name_of_array(const Expr *array) {
  array = array->IgnoreParenCasts();
  if (const auto *name = dyn_cast<clang::DeclRefExpr>(array))
    return name->getDecl()->getNameAsString();
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(array))
    return name_of_array(subscript->getBase()) + "[]";
  if (const auto *member = dyn_cast<clang::MemberExpr>(array))
    return name_of_array(member->getBase()) + (member->isArrow() ? "->" : ".") +
           member->getMemberDecl()->getNameAsString();
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(array))
    return name_of_array(unary->getSubExpr()) + (unary->getOpcode() == clang::UO_Deref ? "[]" : "");
  return "...";
}

class AccessFinder {
public:
  AccessFinder(const Writer &writer, Origins &origins, const clang::ASTContext &context)
      : writer_(writer), origins_(origins), context_(context) {}

  void visit(const clang::Stmt *node) {
    if (!node || isa<clang::UnaryExprOrTypeTraitExpr, clang::ConstantExpr>(node))
      return;
    const auto *cast = dyn_cast<clang::ImplicitCastExpr>(node);
    const auto *unary = dyn_cast<clang::UnaryOperator>(node);
    const auto *binary = dyn_cast<clang::BinaryOperator>(node);
    if (cast && cast->getCastKind() == clang::CK_LValueToRValue)
      return visit_read(cast->getSubExpr());
    if (unary && unary->isIncrementDecrementOp())
      return visit_step(unary);
    if (binary && binary->isAssignmentOp())
      return visit_assignment(binary);
    if (const auto *call = dyn_cast<clang::CallExpr>(node))
      return visit_call(call);
    if (const auto *declarations = dyn_cast<clang::DeclStmt>(node))
      return visit_declarations(declarations);
    visit_other(node);
    const std::size_t scope = origins_.enter_scope();
    for (const clang::Stmt *child : node->children())
      visit(child);
    origins_.leave_scope(scope);
  }

private:
  void visit_other(const clang::Stmt *node) {
    if (const auto *name = dyn_cast<clang::DeclRefExpr>(node)) {
      // Its address is taken, so anything may change it.
      if (const std::string bounds = origins_.of_variable(name); !bounds.empty())
        writer_.plan.lost.insert(bounds);
    } else if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(node)) {
      forbid_read(subscript);
      writer_.plan.edits.forbid(Edit::Element, writer_.place(element_texts(subscript, "")));
      if (subscript->getBase()->getType()->isVectorType() && !subscript->isLValue())
        refuse(subscript, "it is of a temporary value");
    } else if (const auto *unary = dyn_cast<clang::UnaryOperator>(node);
               isa<clang::MemberExpr>(node) || (unary && unary->getOpcode() == clang::UO_Deref)) {
      forbid_read(llvm::cast<Expr>(node));
    } else if (const auto *exit = dyn_cast<clang::ReturnStmt>(node)) {
      if (const Expr *value = exit->getRetValue();
          value && value->getType()->isPointerType() &&
          !writer_.plan.varying_helpers.contains(writer_.function))
        visit_returned(value, exit->getReturnLoc());
    } else if (isa<clang::BlockExpr>(node)) {
      writer_.note(node, "accesses within a block are not checked");
    } else if (const auto *assembly = dyn_cast<clang::AsmStmt>(node)) {
      const auto is_memory = [](const Expr *operand) {
        return operand->IgnoreParenCasts()->getType()->isPointerType() ||
               isa<ArraySubscriptExpr, clang::UnaryOperator>(operand->IgnoreParens());
      };
      if (llvm::any_of(assembly->inputs(), is_memory) ||
          llvm::any_of(assembly->outputs(), is_memory))
        writer_.note(node, "accesses by inline assembly are not checked");
    } else if (isa<clang::AtomicExpr>(node)) {
      refuse(node, "it is one of Clang's own atomic functions");
    }
  }

  void visit_returned(const Expr *value, clang::SourceLocation user) {
    const std::string origin = origins_.of(value, user);
    if (origin == unknown_bounds)
      writer_.note(value, lost_origin);
    else if (origin != no_bounds)
      writer_.add({.kind = Edit::Follow, .bounds = {origin}},
                  {before(value, "KB_RETURN(("), after(value, "), @)")});
  }

  void visit_declarations(const clang::DeclStmt *declarations) {
    for (const clang::Decl *declaration : declarations->decls()) {
      const auto *variable = dyn_cast<clang::VarDecl>(declaration);
      if (!variable || !variable->hasLocalStorage())
        continue;
      const Expr *value = variable->getInit();
      if (variable->getType()->isPointerType()) {
        const std::string bounds = origins_.declare(variable);
        if (const auto *list = llvm::dyn_cast_or_null<clang::InitListExpr>(value))
          value = list->getNumInits() == 1 ? list->getInit(0) : nullptr;
        if (value)
          origins_.follow(bounds, value, variable->getLocation());
      }
      visit(value);
    }
  }

  void visit_read(const Expr *lvalue) {
    const Path path = path_to(lvalue, context_);
    const Expr *read = path.arrow ? path.arrow : path.addressed->IgnoreParens();
    if (path.arrow)
      check(path, Edit::Read, Reads, {},
            {before(read, "KB_READ((*("), after(path.pointer, ")), "), after(read)});
    else
      check(path, Edit::Read, Reads, {},
            {before(read, "KB_READ(" + path.bracket()), after(read, "), [0]")});
  }

  /// The texts that make the two arguments `kb_x, kb_part` of an lvalue.
  std::vector<Text> target_texts(Path &path, const std::string &opening) const {
    if (path.addressed->getBeginLoc() != path.whole->getBeginLoc())
      path.obstacle = "its vector component is in brackets";
    forbid_read(path.arrow ? path.arrow : path.addressed->IgnoreParens());
    return {before(path.whole, opening + (path.arrow ? "(*(" : path.bracket())),
            after(path.addressed, path.arrow ? ")), " : "), [0]"), after(path.whole)};
  }

  void visit_step(const clang::UnaryOperator *step) {
    Path path = path_to(step->getSubExpr(), context_);
    std::vector<Text> texts = target_texts(path, step->isPrefix() ? ", " : "KB_POSTFIX(");
    if (step->isPrefix()) {
      texts.insert(texts.begin(), before(step, "KB_PREFIX("));
    } else {
      texts.back().text = ", ";
      texts.push_back(after(step));
    }
    check(path, Edit::Write, Writes, step->getOperatorLoc(), texts);
  }

  void visit_assignment(const clang::BinaryOperator *assignment) {
    const Expr *value = assignment->getRHS();
    const bool is_plain = assignment->getOpcode() == clang::BO_Assign;
    if (const std::string bounds = origins_.of_variable(assignment->getLHS()); !bounds.empty()) {
      if (writer_.placer.may_differ(assignment->getLHS()->IgnoreParens()->getBeginLoc()))
        writer_.plan.lost.insert(bounds);
      if (is_plain)
        origins_.follow(bounds, value, assignment->getOperatorLoc());
    }
    const bool has_effects = !is_plain && value->HasSideEffects(context_);
    Path path = path_to(assignment->getLHS(), context_);
    std::vector<Text> texts = target_texts(
        path, is_plain ? "KB_WRITE(" : (has_effects ? "KB_UPDATE_AFTER(" : "KB_UPDATE("));
    texts.back().text = ", ";
    texts.insert(texts.end(), {before(value, ", ("), after(value, ")")});
    const bool is_checked = check(path, Edit::Write, Writes, assignment->getOperatorLoc(), texts);
    const llvm::SaveAndRestore nested(nesting_, nesting_ + (is_checked && has_effects));
    visit(value);
  }

  /// Completes the last text with the site and the test. Returns whether a check is planned.
  bool check(const Path &path, Edit::Kind kind, Verb verb, clang::SourceLocation writer,
             std::vector<Text> texts) {
    const bool is_access = path.pointer || !path.subscripts.empty();
    const unsigned depth = nesting_ + path.subscripts.size() + (kind == Edit::Write ? 2 : 1);
    const std::string obstacle = is_access ? obstacle_to(path, writer, depth) : path.obstacle;
    const bool is_checked = is_access && obstacle.empty();
    if (is_checked) {
      Edit edit{.kind = kind, .is_access = true};
      if (path.pointer) {
        edit.bounds = {origins_.of(path.pointer, path.user)};
        edit.is_global = writer_.is_global(path.pointer);
      }
      texts.back().text += fmt::format(", {}, {})", writer_.site(path.whole, verb, edit.is_global),
                                       path.pointer ? "KB_IN(@)" : "KB_NAMED");
      writer_.add(std::move(edit), texts);
    } else if (!obstacle.empty()) {
      refuse(path.whole, obstacle);
    }
    for (const ArraySubscriptExpr *subscript : path.subscripts)
      check_index(subscript, is_checked);
    const llvm::SaveAndRestore nested(nesting_, is_checked ? depth : nesting_);
    for (const Expr *operand : path.operands)
      visit(operand);
    return is_checked;
  }

  std::string obstacle_to(const Path &path, clang::SourceLocation writer, unsigned depth) const {
    const auto *record = path.addressed->getType()->getAs<clang::RecordType>();
    const auto may_be_another = [&](const ArraySubscriptExpr *subscript) {
      return writer_.placer.may_differ(subscript->getBase()->IgnoreParenImpCasts()->getEndLoc(),
                                       subscript->getRBracketLoc());
    };
    if (record && record->hasConstFields())
      return "its struct has a const member";
    if (depth > most_nested_checks)
      return "it is nested too deeply in others";
    if (llvm::any_of(path.subscripts, may_be_another) ||
        (writer.isValid() && writer_.placer.may_differ(path.user, writer)))
      return "part of it comes from a macro that an option may replace";
    return path.obstacle;
  }

  static std::vector<Text> element_texts(const ArraySubscriptExpr *subscript,
                                         const std::string &label) {
    const Expr *base = subscript->getLHS();
    return {before(base, base->getType()->isVectorType() ? "KB_LANE((" : "KB_ELEMENT(("),
            after(base, "), "), before(subscript->getRHS(), ", ("),
            after(subscript->getRHS(), "), "), after(subscript, ", " + label + ")")};
  }

  void check_index(const ArraySubscriptExpr *subscript, bool is_checked) const {
    const auto texts = element_texts(
        subscript, std::to_string(writer_.plan.label(name_of_array(subscript->getBase()))));
    if (is_checked)
      writer_.add({.kind = Edit::Element, .is_access = true}, texts);
    else
      writer_.plan.edits.forbid(Edit::Element, writer_.place(texts));
  }

  void visit_call(const clang::CallExpr *call) {
    bool holds_arguments = false;
    if (const clang::FunctionDecl *helper = helper_of(call))
      call_helper(call, *helper);
    else if (llvm::any_of(call->arguments(), [](auto *e) { return e->getType()->isPointerType(); }))
      holds_arguments = call_outside(call);
    else if (writer_.has_group_size)
      bound_local_id(call);
    const llvm::SaveAndRestore nested(nesting_, nesting_ + holds_arguments);
    for (const clang::Stmt *child : call->children())
      visit(child);
  }

  void bound_local_id(const clang::CallExpr *call) const {
    const clang::FunctionDecl *callee = call->getDirectCallee();
    const Expr *name = call->getCallee()->IgnoreParenImpCasts();
    if (callee && callee->getNameAsString() == "get_local_id" &&
        !writer_.placer.may_differ(name->getBeginLoc(), call->getRParenLoc()))
      writer_.add({.kind = Edit::Call},
                  {before(name, "KB_LOCAL_ID("), after(name, ", "), after(call, ")")});
  }

  void call_helper(const clang::CallExpr *call, const clang::FunctionDecl &helper) {
    const bool is_kernel =
        llvm::any_of(helper.attrs(), [](auto *a) { return a->getKind() == KB_KERNEL_ATTRIBUTE; });
    Edit edit{.kind = Edit::Call, .callee = helper.getNameAsString()};
    writer_.plan.functions[edit.callee].is_called = true;
    const bool varies = writer_.plan.varying_helpers.contains(edit.callee);
    std::string hidden = is_kernel ? "kb_report_of(kb_here), 1" : "kb_here";
    for (unsigned index = 0; index < helper.getNumParams() && index < call->getNumArgs(); ++index) {
      if (varies || !helper.getParamDecl(index)->getType()->isPointerType())
        continue;
      hidden += is_kernel ? ", KB_ANY_SIZE" : ", @";
      if (!is_kernel)
        edit.bounds.push_back(origins_.of(call->getArg(index), call->getRParenLoc()));
    }
    if (is_kernel)
      writer_.note(call, "a kernel that is called does not check the pointers that it is given");
    if (!varies && helper.getReturnType()->isPointerType())
      hidden += ", &" + (edit.target = origins_.temporary(call));
    const Expr *name = call->getCallee()->IgnoreParenImpCasts();
    const std::vector<Text> texts{
        before(name, "KB_HELPER("),
        after(name, ")"),
        {{call->getRParenLoc(), true}, (call->getNumArgs() ? ", " : "") + hidden}};
    // The helper's macro serves a call that may be of another function at run time.
    const clang::SourceManager &sources = context_.getSourceManager();
    const auto is_pasted = [&](clang::SourceLocation token) {
      return sources.isWrittenInScratchSpace(sources.getSpellingLoc(token));
    };
    if (writer_.placer.may_differ(name->getBeginLoc(), call->getRParenLoc()) ||
        (is_pasted(name->getBeginLoc()) && !is_pasted(helper.getLocation())))
      writer_.plan.edits.forbid(Edit::Call, writer_.place(texts));
    writer_.add(std::move(edit), texts);
  }

  /// For a function that takes a pointer and that the source does not define. Returns whether a
  /// check is planned.
  bool call_outside(const clang::CallExpr *call) {
    const clang::FunctionDecl *callee = call->getDirectCallee();
    const std::string name = callee ? callee->getNameAsString() : "a block";
    const bool is_built_in = callee && callee->getFirstDecl()->isImplicit();
    if (is_built_in && (ignores_pointers(name) || waits_for_own_events(call, name)))
      return false;
    const clang::QualType first = call->getArg(0)->getType();
    const auto found =
        check_for({name, call->getNumArgs(), !call->getType()->isVoidType(),
                   call->getType()->isVectorType() || first->isVectorType(),
                   first->isPointerType() &&
                       first->getPointeeType().getAddressSpace() == clang::LangAS::opencl_local});
    if (!is_built_in || !found) {
      writer_.note(
          call, fmt::format("accesses by '{}' are not checked: the file does not define it", name));
      return false;
    }
    const Expr *function = call->getCallee()->IgnoreParenImpCasts();
    if (nesting_ >= most_nested_checks) {
      refuse(call, "it is nested too deeply in others");
      return false;
    }
    Edit edit{.kind = Edit::Call, .is_access = true, .is_global = true};
    std::vector<Text> texts{before(function, found->macro + "("), after(function, ", ")};
    for (const Expr *argument : call->arguments())
      texts.insert(texts.end(), {before(argument, "("), after(argument, ")")});
    texts.push_back(after(call));
    for (const auto &[index, is_written] : found->pointers) {
      // As it is written: the function may take a pointer of the generic address space.
      const Expr *pointer = call->getArg(index), *written = pointer->IgnoreImpCasts();
      const bool is_global = written->getType()->isPointerType() && writer_.is_global(written);
      edit.is_global = edit.is_global && is_global;
      edit.bounds.push_back(origins_.of(pointer, call->getRParenLoc()));
      texts.back().text +=
          fmt::format(", {}, @", writer_.site(call, is_written ? Writes : Reads, is_global));
    }
    texts.back().text += ')';
    writer_.plan.built_in_macros.emplace(found->macro, found->definition);
    writer_.add(std::move(edit), texts);
    return true;
  }

  /// Whether it is a wait for a constant number of events that a variable has room for.
  bool waits_for_own_events(const clang::CallExpr *call, const std::string &name) const {
    std::uint64_t bytes = 0;
    if (name != "wait_group_events" || !call->getArg(1)->tryEvaluateObjectSize(
                                           bytes, const_cast<clang::ASTContext &>(context_), 0))
      return false;
    const auto count = call->getArg(0)->getIntegerConstantExpr(context_);
    return count &&
           count->ule(bytes / context_.getTypeSizeInChars(context_.OCLEventTy).getQuantity());
  }

  void forbid_read(const Expr *lvalue) const {
    if (!isa<clang::DeclRefExpr>(lvalue))
      writer_.plan.edits.forbid(Edit::Read, writer_.place({before(lvalue), after(lvalue)}));
  }

  void refuse(const clang::Stmt *access, const std::string &why) const {
    writer_.note(access, "this access is not checked: " + why);
  }

  const Writer &writer_;
  Origins &origins_;
  const clang::ASTContext &context_;
  unsigned nesting_ = 0;
};

} // namespace

void plan_accesses(const clang::Stmt *body, const Writer &writer, Origins &origins,
                   const clang::ASTContext &context) {
  AccessFinder(writer, origins, context).visit(body);
}

} // namespace kernelbind::frontend::instrument
