// The kernel itself, and the functions that it calls.
#include "frontend/bounds/evaluator.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

namespace kernelbind::frontend {

/// Null for a function that calls itself, while its survey is being made.
const Survey *Evaluator::survey_of(const clang::FunctionDecl &definition) {
  if (const auto [entry, is_new] = surveys_.try_emplace(&definition); !is_new)
    return entry->second.get();
  auto survey = std::make_unique<Survey>(
      *definition.getBody(),
      [&](const clang::FunctionDecl &callee, unsigned index) { return borrows(callee, index); });
  return (surveys_[&definition] = std::move(survey)).get();
}

bool Evaluator::borrows(const clang::FunctionDecl &function, unsigned parameter) {
  // The first answer stands, as the callers' surveys rest on it.
  const auto [entry, is_new] = borrowings_.try_emplace({&function, parameter}, false);
  const clang::FunctionDecl *definition = function.getDefinition();
  if (!is_new || !definition || parameter >= definition->getNumParams() ||
      survey_depth_ > deepest_call)
    return entry->second;
  ++survey_depth_;
  const bool answer = !obstacle_in(*definition) &&
                      survey_of(*definition)->borrows(*definition->getParamDecl(parameter));
  --survey_depth_;
  return borrowings_[{&function, parameter}] = answer;
}

std::optional<Obstacle> Evaluator::obstacle_in(const clang::FunctionDecl &definition) {
  if (!definition.getBody() || definition.isWeak())
    return Obstacle::NoBody;
  if (variation_.may_vary(definition, *functions_.front()))
    return Obstacle::Device;
  const Survey *survey = survey_of(definition);
  if (parsed_.incomplete_functions.contains(&definition) || !survey || !survey->is_structured())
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
  survey_ = survey_of(kernel);
  scoped([&] {
    for (const clang::ParmVarDecl *parameter : kernel.parameters())
      bind_parameter(*parameter);
    execute(kernel.getBody());
  });
  surveys_.erase(&kernel);
  return work() > most_work ? std::optional(Obstacle::Size) : std::nullopt;
}

Evaluator::Value Evaluator::returned(Value result) const {
  result.append(slots_.begin(), slots_.begin() + borrowed_slots_);
  return result;
}

Evaluator::Value Evaluator::follow(const clang::FunctionDecl &definition,
                                   const Arguments &arguments) {
  const TermId guard = guard_;
  const std::size_t first_jump = jumps_.size();
  const Survey *const caller = std::exchange(survey_, survey_of(definition));
  functions_.push_back(&definition);
  Value callers_slots = std::exchange(slots_, {});
  std::vector<bounds::Type> callers_types = std::exchange(slot_types_, {});
  for (unsigned i = 0; i < arguments.lent.size(); ++i)
    for (const std::uint32_t slot : arguments.lent[i]) {
      borrowed_[definition.getParamDecl(i)].push_back(static_cast<std::uint32_t>(slots_.size()));
      slots_.push_back(callers_slots[slot]);
      slot_types_.push_back(callers_types[slot]);
    }
  const std::size_t callers_borrowed = std::exchange(borrowed_slots_, slots_.size());
  scoped([&] {
    for (unsigned i = 0; i < arguments.values.size(); ++i)
      if (arguments.lent[i].empty())
        bind(*definition.getParamDecl(i), arguments.values[i]);
    execute(definition.getBody());
  });

  Value result = returned(unknowns(definition.getReturnType(), Obstacle::Undefined));
  const std::size_t size = result.size();
  for (bool is_last = guard_ == Terms::no; jumps_.size() > first_jump; is_last = false) {
    Jump &last = jumps_.back();
    if (last.values.size() != size)
      last.values.assign(size, terms_.unknown(Obstacle::Undefined));
    result = selected(is_last ? Terms::yes : last.condition, last.values, result);
    jumps_.pop_back();
  }
  for (unsigned i = arguments.lent.size(); i-- > 0;) {
    for (const std::uint32_t slot : llvm::reverse(arguments.lent[i]))
      callers_slots[slot] = result.pop_back_val();
    borrowed_.erase(definition.getParamDecl(i));
  }
  slots_ = std::move(callers_slots);
  slot_types_ = std::move(callers_types);
  borrowed_slots_ = callers_borrowed;
  functions_.pop_back();
  survey_ = caller;
  guard_ = guard;
  return result;
}

void Evaluator::add_argument(const clang::CallExpr &call, unsigned index, Arguments &arguments) {
  const clang::Expr &argument = unqualified_argument(*call.getArg(index));
  const clang::Expr *addressed = addressed_place(argument);
  Value &lent = arguments.lent.emplace_back();
  if (!addressed && !private_pointer(argument)) {
    arguments.values.push_back(value(*call.getArg(index)));
    return;
  }
  const Place target = addressed ? place(*addressed) : pointed_to(argument);
  arguments.values.push_back(address_of(target));
  if (target.kind != Place::Slots && target.kind != Place::SomeSlots)
    return;
  const clang::QualType pointee = call.getArg(index)->getType()->getPointeeType();
  if (target.kind == Place::Slots && layouts_.parts(pointee).size() == target.items.size())
    lent = target.items;
  else
    arguments.exposed.append(target.items);
}

Evaluator::Value Evaluator::call(const clang::CallExpr &expression) {
  const clang::FunctionDecl *callee = expression.getDirectCallee();
  const clang::QualType type = expression.getType();
  if (expression.isUnevaluatedBuiltinCall(parsed_.context))
    return unknowns(type, Obstacle::Call);
  if (!callee)
    value(*expression.getCallee());
  Arguments arguments;
  bool has_buffer = false;
  for (unsigned i = 0; i < expression.getNumArgs(); ++i) {
    add_argument(expression, i, arguments);
    for (const auto &[part, term] :
         llvm::zip(layouts_.parts(expression.getArg(i)->getType()), arguments.values[i]))
      has_buffer |= part.is_of_pointer && terms_[term].op != Op::unknown;
  }
  Value reached = arguments.exposed;
  for (const Value &slots : arguments.lent)
    reached.append(slots);
  std::ranges::sort(reached);
  // A copy of a slot would miss what is written through another pointer.
  const bool has_alias = std::ranges::adjacent_find(reached) != reached.end();
  const auto forget = [&](const Value &slots) {
    for (const std::uint32_t slot : slots)
      slots_[slot] = terms_.unknown(Obstacle::AddressTaken);
  };
  forget(arguments.exposed);

  Obstacle obstacle = Obstacle::Call;
  if (callee && callee->isNoReturn()) {
    jump(Jump::Return, {});
  } else if (callee && variation_.may_vary(*callee, *functions_.front())) {
    obstacle = Obstacle::Device;
  } else if (const clang::FunctionDecl *definition = callee ? callee->getDefinition() : nullptr) {
    if (!has_buffer && reached.empty() && layouts_.parts(type).empty())
      return {};
    if (work() > work_for_calls || functions_.size() > deepest_call)
      obstacle = Obstacle::Size;
    else if (const auto found = obstacle_in(*definition))
      obstacle = *found;
    else if (!has_alias && !llvm::is_contained(functions_, definition) &&
             definition->hasPrototype() && callee->hasPrototype() &&
             definition->getNumParams() == expression.getNumArgs())
      return follow(*definition, arguments);
  } else if (callee && callee->isImplicit() && callee->getIdentifier()) {
    if (std::optional<Value> result = built_in(callee->getName(), expression, arguments.values))
      return std::move(*result);
  }
  forget(reached);
  for (unsigned i = 0; i < expression.getNumArgs(); ++i)
    if (const clang::QualType pointer = expression.getArg(i)->getType(); pointer->isPointerType())
      note_access(arguments.values[i], 1, !pointer->getPointeeType().isConstant(parsed_.context),
                  expression.getExprLoc(), terms_.unknown(obstacle));
  return unknowns(type, obstacle);
}

} // namespace kernelbind::frontend
