// The kernel itself, and the functions that it calls.
#include "frontend/bounds/evaluator.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

namespace kernelbind::frontend {

const Survey &Evaluator::survey_of(const clang::FunctionDecl &definition) {
  std::unique_ptr<Survey> &survey = surveys_[&definition];
  if (!survey)
    survey = std::make_unique<Survey>(*definition.getBody());
  return *survey;
}

std::optional<Obstacle> Evaluator::obstacle_in(const clang::FunctionDecl &definition) {
  if (!definition.getBody() || definition.isWeak())
    return Obstacle::NoBody;
  if (variation_.may_vary(definition, *functions_.front()))
    return Obstacle::Device;
  if (parsed_.incomplete_functions.contains(&definition) || !survey_of(definition).is_structured())
    return Obstacle::Construct;
  return std::nullopt;
}

std::optional<Obstacle> Evaluator::run(const clang::FunctionDecl &kernel) {
  terms_.clear();
  accesses_.clear();
  arrays_.clear();
  fixed_places_.clear();
  jumps_.clear();
  steps_ = 0;
  guard_ = Terms::yes;
  functions_ = {&kernel};
  if (const auto obstacle = obstacle_in(kernel))
    return obstacle;
  survey_ = &survey_of(kernel);
  scoped([&] {
    for (const clang::ParmVarDecl *parameter : kernel.parameters())
      bind_parameter(*parameter);
    execute(kernel.getBody());
  });
  surveys_.erase(&kernel);
  return work() > most_work ? std::optional(Obstacle::Size) : std::nullopt;
}

Evaluator::Value Evaluator::follow(const clang::FunctionDecl &definition,
                                   llvm::ArrayRef<Value> arguments) {
  const TermId guard = guard_;
  const std::size_t first_jump = jumps_.size();
  const Survey *const caller = std::exchange(survey_, &survey_of(definition));
  functions_.push_back(&definition);
  // The function cannot reach its caller's slots.
  Value callers_slots = std::exchange(slots_, {});
  std::vector<bounds::Type> callers_types = std::exchange(slot_types_, {});
  scoped([&] {
    for (unsigned i = 0; i < arguments.size(); ++i)
      bind(*definition.getParamDecl(i), arguments[i]);
    execute(definition.getBody());
  });
  slots_ = std::move(callers_slots);
  slot_types_ = std::move(callers_types);
  functions_.pop_back();
  survey_ = caller;

  Value result = unknowns(definition.getReturnType(), Obstacle::Undefined);
  for (bool is_last = guard_ == Terms::no; jumps_.size() > first_jump; is_last = false) {
    result = selected(is_last ? Terms::yes : jumps_.back().condition, jumps_.back().values, result);
    jumps_.pop_back();
  }
  guard_ = guard;
  return result;
}

Evaluator::Value Evaluator::call(const clang::CallExpr &expression) {
  const clang::FunctionDecl *callee = expression.getDirectCallee();
  const clang::QualType type = expression.getType();
  if (expression.isUnevaluatedBuiltinCall(parsed_.context))
    return unknowns(type, Obstacle::Call);
  if (!callee)
    value(*expression.getCallee());
  llvm::SmallVector<Value, 4> arguments;
  bool has_buffer = false;
  for (const clang::Expr *argument : expression.arguments()) {
    const Value &given = arguments.emplace_back(value(*argument));
    for (const auto &[part, term] : llvm::zip(layouts_.parts(argument->getType()), given))
      has_buffer |= part.is_of_pointer && terms_[term].op != Op::unknown;
  }

  Obstacle obstacle = Obstacle::Call;
  if (callee && callee->isNoReturn()) {
    jump(Jump::Return, unknowns(functions_.back()->getReturnType(), obstacle));
  } else if (callee && variation_.may_vary(*callee, *functions_.front())) {
    obstacle = Obstacle::Device;
  } else if (const clang::FunctionDecl *definition = callee ? callee->getDefinition() : nullptr) {
    if (!has_buffer && layouts_.parts(type).empty())
      return {};
    if (work() > work_for_calls || functions_.size() > 64)
      obstacle = Obstacle::Size;
    else if (const auto found = obstacle_in(*definition))
      obstacle = *found;
    else if (!llvm::is_contained(functions_, definition) && definition->hasPrototype() &&
             callee->hasPrototype() && definition->getNumParams() == arguments.size())
      return follow(*definition, arguments);
  } else if (callee && callee->isImplicit() && callee->getIdentifier()) {
    if (std::optional<Value> result = built_in(callee->getName(), expression, arguments))
      return std::move(*result);
  }
  for (unsigned i = 0; i < arguments.size(); ++i)
    if (const clang::QualType pointer = expression.getArg(i)->getType(); pointer->isPointerType())
      note_access(arguments[i], 1, !pointer->getPointeeType().isConstant(parsed_.context),
                  expression.getExprLoc(), terms_.unknown(obstacle));
  return unknowns(type, obstacle);
}

} // namespace kernelbind::frontend
