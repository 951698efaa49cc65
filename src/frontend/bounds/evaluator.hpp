// Runs a kernel's body on terms in place of numbers, and lists its accesses.
//
// Both sides of a branch run, and each variable then selects its value. A loop's body runs once.
// A function runs at each call. The members are defined in a file for each kind of construct.
#pragma once

#include "frontend/bounds/layouts.hpp"
#include "frontend/bounds/survey.hpp"
#include "frontend/bounds/terms.hpp"
#include "frontend/bounds/variation.hpp"
#include "frontend/parser/tool.hpp"

#include <clang/AST/Expr.h>

namespace kernelbind::frontend {

class Iterations;

struct FoundAccess {
  TermId buffer; ///< A tree of selections among terms of Op::buffer, and others that tell nothing.
  TermId offset;
  TermId guard;
  std::int64_t bytes;
  bool is_write;
  clang::SourceLocation location;
};

class Evaluator {
public:
  Evaluator(const ParsedFile &parsed, const Variation &variation)
      : parsed_(parsed), variation_(variation), layouts_(parsed.context) {}

  /// Returns why the kernel could not be followed, if so. It replaces the results of the last.
  std::optional<Obstacle> run(const clang::FunctionDecl &kernel);

  Terms &terms() { return terms_; }
  const std::vector<FoundAccess> &accesses() const { return accesses_; }
  const std::vector<bounds::Array> &arrays() const { return arrays_; }

private:
  /// A term for each of Layouts::parts().
  using Value = llvm::SmallVector<TermId, 4>;
  using Action = llvm::function_ref<void()>;

  /// What an lvalue stands for.
  struct Place {
    enum Kind {
      Slots,     ///< `items` are indices into `slots_`
      SomeSlots, ///< the same, but it is not known which of them
      Memory,    ///< `items` are a pointer
      Temporary  ///< `items` are the value
    };
    Kind kind;
    Value items;
    /// The lanes that are chosen of a vector in memory.
    llvm::SmallVector<std::uint32_t, 4> lanes = {};
  };

  /// Of the jumps that are pending, the first whose condition holds is the one that is taken.
  struct Jump {
    enum Kind { Break, Continue, Return };
    Kind kind;
    TermId condition; ///< Within the innermost branch that is still being evaluated.
    Value values;     ///< The slots, or what is returned.
  };

  struct Arguments {
    llvm::SmallVector<Value, 4> values;
    /// For each, the slots that it lends.
    llvm::SmallVector<Value, 4> lent;
    /// Slots that the function may change in a way that is not followed.
    Value exposed;
  };

  struct LoopParts {
    const clang::Stmt &whole;
    const clang::Expr *test_before;
    const clang::Stmt *body;
    const clang::Expr *step;
    const clang::Expr *test_after;
  };

  // variables.cpp
  void declare(const clang::VarDecl &variable);
  void bind(const clang::VarDecl &variable, const Value &value);
  void bind_parameter(const clang::ParmVarDecl &parameter);
  /// Runs `action`, and forgets the variables that it declares.
  void scoped(Action action);
  Place place(const clang::Expr &expression);
  Place named(const clang::VarDecl &variable, clang::QualType type);
  Place pointed_to(const clang::Expr &pointer);
  Place member(const clang::MemberExpr &expression);
  Place element(const clang::ArraySubscriptExpr &expression);
  Place swizzle(const clang::ExtVectorElementExpr &expression);
  Place part_of(Place whole, std::optional<std::size_t> first, clang::QualType type);
  Value load(const Place &place, const clang::Expr &expression);
  void store(const Place &place, const clang::Expr &expression, const Value &value);
  Value address_of(const Place &place);
  void note_use(const Place &place, const clang::Expr &expression, bool is_write);
  void note_access(const Value &pointer, std::int64_t bytes, bool is_write,
                   clang::SourceLocation location, TermId condition = Terms::yes);

  // expressions.cpp
  Value unknowns(clang::QualType type, Obstacle obstacle);
  Value value(const clang::Expr &expression);
  Value compute(const clang::Expr &expression);
  TermId integer(const clang::Expr &expression);
  TermId condition(const clang::Expr &expression);
  TermId truth(const Value &value, clang::QualType type);
  Value converted(Value value, clang::QualType from, clang::QualType to);
  Value cast(const clang::CastExpr &expression);
  Value initialiser(const clang::InitListExpr &list);
  Value conditional(const clang::ConditionalOperator &expression);
  Value selected(TermId condition, Value first, const Value &second);

  // operators.cpp
  Value unary(const clang::UnaryOperator &expression);
  Value binary(const clang::BinaryOperator &expression);
  Value assign(const clang::BinaryOperator &expression);
  Value arithmetic(clang::BinaryOperatorKind kind, clang::QualType type, const Value &a,
                   const Value &b);
  TermId operate(clang::BinaryOperatorKind kind, bounds::Type type, TermId a, TermId b);
  TermId compare_pointers(clang::BinaryOperatorKind kind, const Value &a, const Value &b);
  Value advanced(Value pointer, TermId count, std::int64_t bytes);
  /// `term` as an operand of a comparison or a division in `type`.
  TermId ordered(bounds::Type type, TermId term);

  // calls.cpp
  const Survey *survey_of(const clang::FunctionDecl &definition);
  std::optional<Obstacle> obstacle_in(const clang::FunctionDecl &definition);
  bool borrows(const clang::FunctionDecl &function, unsigned parameter);
  /// Adds the argument's value, and the slots that it points to if the function borrows them.
  void add_argument(const clang::CallExpr &call, unsigned index, Arguments &arguments);
  Value call(const clang::CallExpr &expression);
  Value follow(const clang::FunctionDecl &definition, const Arguments &arguments);
  /// What a return holds: the result, and then the borrowed slots.
  Value returned(Value result) const;

  // built_ins.cpp
  std::optional<Value> built_in(llvm::StringRef name, const clang::CallExpr &call,
                                llvm::ArrayRef<Value> arguments);
  std::optional<TermId> work_item(llvm::StringRef name, llvm::ArrayRef<Value> arguments);
  std::optional<TermId> integer_function(llvm::StringRef name, bounds::Type from, bounds::Type to,
                                         llvm::ArrayRef<TermId> operands);
  bool note_memory_function(llvm::StringRef name, const clang::CallExpr &call,
                            llvm::ArrayRef<Value> arguments);

  // statements.cpp
  void execute(const clang::Stmt *statement);
  void execute_block(llvm::ArrayRef<clang::Stmt *> statements, unsigned depth = 0);
  void jump(Jump::Kind kind, Value values);
  /// Returns whether the end of `first` can be reached.
  bool branch(TermId condition, Action first, Action second = nullptr);
  void join_accesses(TermId guard, TermId condition, std::size_t first, std::size_t second);
  /// Runs `action`, and goes on from its end and from its jumps of that kind.
  void catching(Jump::Kind kind, Action action);
  void resume(TermId guard, std::size_t first_jump);
  void execute_switch(const clang::SwitchStmt &statement);
  TermId matches(const clang::CaseStmt &label, TermId chosen, bounds::Type type);

  // loops.cpp
  /// The first `lasting` slots are used after it.
  void execute_loop(const LoopParts &loop, std::size_t lasting);
  void leave_loop(Iterations &iterations, TermId count, std::size_t first_jump);

  /// Past the first limit no more calls are followed, and past the second the kernel is given up.
  static constexpr std::size_t work_for_calls = 20'000, most_work = 400'000;
  static constexpr std::size_t deepest_call = 64;
  std::size_t work() const { return steps_ + terms_.size(); }
  bool is_stopped() const { return guard_ == Terms::no || work() > most_work; }

  const ParsedFile &parsed_;
  const Variation &variation_;
  Layouts layouts_;
  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<Survey>> surveys_;
  llvm::DenseMap<std::pair<const clang::FunctionDecl *, unsigned>, bool> borrowings_;
  std::size_t survey_depth_ = 0;

  Terms terms_;
  std::vector<FoundAccess> accesses_;
  std::vector<bounds::Array> arrays_;
  std::size_t steps_ = 0;
  /// The kernel, and the functions that are being followed.
  llvm::SmallVector<const clang::FunctionDecl *> functions_;
  const Survey *survey_ = nullptr; ///< Of the last of those.
  /// When the current statement is reached.
  TermId guard_ = Terms::yes;
  /// The parts of all variables in scope, and their types.
  Value slots_;
  std::vector<bounds::Type> slot_types_;
  std::vector<const clang::VarDecl *> in_scope_;
  llvm::DenseMap<const clang::VarDecl *, std::uint32_t> first_slots_;
  /// A function's first slots are copies of those that its pointers borrow.
  llvm::DenseMap<const clang::VarDecl *, Value> borrowed_;
  std::size_t borrowed_slots_ = 0;
  /// Constants, and variables in local memory.
  llvm::DenseMap<const clang::VarDecl *, Place> fixed_places_;
  std::vector<Jump> jumps_;
};

} // namespace kernelbind::frontend
