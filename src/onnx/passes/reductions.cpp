#include "onnx/passes/passes.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace kernelbind::onnx {
namespace {

/// A number of parts near the wanted one, which divides the extent if any near it does.
std::int64_t even_parts(std::int64_t extent, std::int64_t wanted) {
  wanted = std::min(wanted, extent);
  for (const std::int64_t vector : {8, 1})
    for (std::int64_t parts = wanted; parts > std::max<std::int64_t>(wanted / 3, 1); --parts)
      if (extent % (parts * vector) == 0)
        return parts;
  return wanted;
}

class Splitter {
public:
  Splitter(CallGraph &graph, Step step, Style style) : graph_(graph), step_(step), style_(style) {}

  /// A loop that stores a whole row for each reduction would still have few tasks, so it reads the
  /// results from a kernel of their own.
  void run() {
    Call call = *step_;
    const Loop loop = call.loop->simplified();
    const std::vector<Expr> reductions = loop.reductions();
    if (llvm::all_of(reductions,
                     [&](const Expr &each) { return parts_for(loop, each, style_) <= 1; }))
      return;
    const Schedule schedule(loop, style_);
    call.loop = loop.rewritten(Rewriter([&](const Expr &expr) {
      if (expr->kind != Term::Kind::Reduce)
        return expr;
      const Expr joined = in_parts(expr, schedule.outer, parts_for(loop, expr, style_));
      return schedule.inner.empty() && reductions.size() == 1 ? joined
                                                              : stored(schedule.outer, joined);
    }));
    graph_.replace(step_, std::move(call));
  }

private:
  /// Has an earlier kernel compute the formula, and returns the load of it.
  Expr stored(const Point &variables, const Expr &formula) {
    const Loop loop = dense_loop(variables, formula);
    const StoragePtr storage = make_storage(formula->type, count_of({loop.points()}));
    graph_.insert(step_, loop_call(loop, storage, step_->origin));
    return load(storage, loop.place);
  }

  Expr in_parts(const Expr &reduction, Point outer, std::int64_t wanted) {
    const std::string_view function = reduction->function->name;
    Point variables = reduced_variables(reduction);
    Index &longest = *std::ranges::max_element(variables, {}, extent_of);
    const std::int64_t extent = extent_of(longest), parts = even_parts(extent, wanted);
    if (parts <= 1)
      return reduction;
    const Index part = variable(parts), step = variable((extent + parts - 1) / parts);
    const Index whole = flattened({part, step});
    const Expr body =
        where(within(whole, extent),
              Rewriter(Substitution{{longest, clamped(whole, extent)}})(reduction->operands[0]),
              identity_of(function, reduction->type));
    longest = step;
    outer.insert(outer.end() - (outer.empty() ? 0 : 1), part);
    const Expr partial = stored(outer, reduce(function, variables, body));
    const Index again = variable(parts);
    return reduce(function, {again}, Rewriter(Substitution{{part, again}})(partial));
  }

  CallGraph &graph_;
  const Step step_;
  const Style style_;
};

} // namespace

void split_reductions(CallGraph &graph, Style style) {
  for (const Step &step : graph.steps())
    if (step->loop)
      Splitter(graph, step, style).run();
}

} // namespace kernelbind::onnx
