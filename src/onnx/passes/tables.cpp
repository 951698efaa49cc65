#include "onnx/loops/fold.hpp"
#include "onnx/passes/passes.hpp"

namespace kernelbind::onnx {
namespace {

/// One quantisation of cheap arithmetic is as quick as a look-up.
bool is_worth_a_table(const Loop &loop) {
  constexpr std::int64_t fewest_points = 1024;
  std::size_t cost = 0;
  for (const Expr &expr : subexpressions({loop.value}, Term::Kind::Apply))
    cost += expr->function->trait == Function::Trait::Costly || is_call(expr, "round_within");
  return cost > 1 && loop.points() >= fewest_points;
}

} // namespace

void tabulate_bytes(CallGraph &graph, Builder &builder) {
  for (const Step &step : graph.steps()) {
    if (!step->loop || step->loop->is_update || !step->loop->reductions().empty())
      continue;
    const Loop &loop = *step->loop;
    const std::vector<Expr> loads = subexpressions({loop.value}, Term::Kind::Load);
    if (loads.size() != 1 || (loads[0]->type != Element::I8 && loads[0]->type != Element::U8) ||
        !is_worth_a_table(loop))
      continue;
    const Expr &byte = loads[0];
    const std::int64_t least = byte->type == Element::I8 ? -128 : 0;
    const Index entry = variable(256);
    const Expr value = Rewriter([&](const Expr &expr) {
      return expr == byte ? cast(byte->type, entry + Index(least)) : expr;
    })(loop.value);
    const Loop table = dense_loop({entry}, value);
    if (value->variables != entry->variables || !can_fold(table))
      continue;
    Tensor values = builder.reserve(value->type, {256});
    fold_into(table, values);
    Call call = *step;
    call.loop->value = load(Builder::constant(std::move(values)).storage,
                            clamped(cast(Element::I32, byte) - static_cast<double>(least), 256));
    graph.replace(step, std::move(call));
  }
}

} // namespace kernelbind::onnx
