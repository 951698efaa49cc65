// Removes copies, and makes those that stay cheaper.
#include "onnx/passes/operands.hpp"
#include "onnx/passes/passes.hpp"

#include <llvm/ADT/STLExtras.h>

namespace kernelbind::onnx {
namespace {

/// Takes the constant factors off a formula, and multiplies `scale` by them.
Expr without_factors(const Expr &formula, double &scale) {
  const bool divides = is_call(formula, "Div");
  if (!divides && !is_call(formula, "Mul"))
    return formula;
  for (const std::size_t index : {1, 0})
    if (const auto factor = literal_value(formula->operands[index]);
        factor && (index == 1 || !divides)) {
      scale = divides ? scale / *factor : scale * *factor;
      return without_factors(formula->operands[1 - index], scale);
    }
  return formula;
}

/// Follows the copies that lead to an operand, and takes the last source that the call can read.
void read_through(const CallGraph &graph, Call &call, const std::string &name) {
  constexpr int longest_chain = 8;
  const std::optional<StridedOperand> operand = StridedOperand::find(call, name);
  if (!operand || call.buffer(name)->constant)
    return;
  const Element type = call.buffer(name)->type;
  const bool has_scale = call.entry == strided_product;
  double scale = has_scale ? call.real("scale") : 1;
  Expr source = load(call.buffer(name), operand->place(call));
  for (int step = 0; step < longest_chain; ++step) {
    const Loop *loop = graph.defining_loop(source->storage);
    if (!loop)
      return;
    source = loop->value_at(Index(source->operands[0]));
    if (has_scale)
      source = without_factors(source, scale);
    if (!source->storage || source->storage->type != type || source->storage->constant)
      return;
    if (!operand->move_to(call, Index(source->operands[0])))
      continue;
    call.arguments[name] = source->storage;
    if (has_scale)
      call.arguments["scale"] = static_cast<float>(scale);
  }
}

/// Moves all of one storage to the places in another that a copy would have given it.
class Relocation {
public:
  Relocation(const StoragePtr &from, const Index &from_place, const StoragePtr &to,
             const Index &to_place)
      : from_(from), to_(to), from_place_(from_place), to_place_(to_place) {}

  /// None if the call cannot work with the new places.
  std::optional<Call> applied_to(Call call) const {
    if (call.loop) {
      call.loop =
          call.loop->with_loads_of(from_, [&](const Index &at) { return load(to_, moved(at)); });
      if (call.output == from_)
        call.loop->place = moved(call.loop->place);
    } else if (!move_operands(call)) {
      return std::nullopt;
    }
    if (call.output == from_)
      call.output = to_;
    // A built-in refuses an output that shares a buffer with an input.
    if (!call.loop && llvm::is_contained(inputs_of(call), call.output))
      return std::nullopt;
    return call;
  }

private:
  Index moved(const Index &place) const {
    return Index(Rewriter(solve(from_place_, place))(to_place_));
  }

  bool move_operand(Call &call, const std::string &name) const {
    if (from_place_ == to_place_ && from_->count == to_->count)
      return true;
    const std::optional<StridedOperand> operand = StridedOperand::find(call, name);
    return operand && operand->move_to(call, moved(operand->place(call)));
  }

  bool move_operands(Call &call) const {
    for (auto &[name, argument] : call.arguments)
      if (auto *storage = std::get_if<StoragePtr>(&argument); storage && *storage == from_) {
        if (!move_operand(call, name))
          return false;
        *storage = to_;
      }
    return call.output != from_ || move_operand(call, "output");
  }

  StoragePtr from_, to_;
  Index from_place_, to_place_;
};

/// Changes all the steps, or none.
bool relocate(CallGraph &graph, const Relocation &relocation, const std::vector<Step> &steps) {
  std::vector<Call> changed;
  for (const Step &step : steps) {
    std::optional<Call> call = relocation.applied_to(*step);
    if (!call)
      return false;
    changed.push_back(std::move(*call));
  }
  for (std::size_t index = 0; index < steps.size(); ++index)
    graph.replace(steps[index], std::move(changed[index]));
  return true;
}

bool keeps_neighbours(const Index &from, const Index &to) {
  const Point variables = variables_in({from});
  return variables.empty() || stride_along(to, variables.back()) == 1;
}

} // namespace

void read_through_copies(CallGraph &graph) {
  for (const Step &step : graph.steps()) {
    if (step->loop)
      continue;
    Call call = *step;
    for (const char *name : {"input", "A", "B"})
      read_through(graph, call, name);
    graph.replace(step, std::move(call));
  }
}

void write_in_place(CallGraph &graph, const Target &target) {
  constexpr std::size_t most_readers = 64;
  const std::vector<Step> steps = graph.steps();
  std::set<StoragePtr> updated, read_by_loops;
  for (const Step &step : steps) {
    if (!step->loop)
      continue;
    if (step->loop->is_update)
      updated.insert(step->output);
    for (const StoragePtr &input : inputs_of(*step))
      read_by_loops.insert(input);
  }

  // From the last, so that in a chain of concatenations each writer moves once.
  for (const Step &copy : llvm::reverse(steps)) {
    if (!copy->loop || copy->loop->condition || copy->loop->is_update ||
        !copy->loop->value->storage)
      continue;
    const Loop loop = copy->loop->simplified();
    const StoragePtr from = loop.value->storage, to = copy->output;
    if (!from || from->parameter || from->constant || from == to || from->type != to->type ||
        graph.reader_count(from) > most_readers)
      continue;
    const Index from_place(loop.value->operands[0]);
    if (loop.points() != from->count || !is_dense_index(from_place, from->count) ||
        !keeps_neighbours(from_place, loop.place))
      continue;
    // An update would change what the others read. A model's output may be write-only.
    if (graph.reader_count(from) > 1 && (updated.contains(to) || to->parameter))
      continue;
    std::vector<Step> users = graph.writers(from);
    // A built-in decides the type of all that it writes a part of. That must not change an
    // output's, or round what a loop computes for another.
    const bool is_from_builtin =
        llvm::any_of(users, [](const Step &writer) { return !writer->loop; });
    const bool is_shared = from->count != to->count || updated.contains(to);
    if (is_from_builtin && to->parameter && target.heavy_type(to->type) != to->type)
      continue;
    if (target.rounds(to->type) && is_shared &&
        (is_from_builtin ? read_by_loops.contains(to) : graph.reader_count(from) > 1))
      continue;
    for (const Step &reader : graph.readers(from))
      if (reader != copy && reader->output != from)
        users.push_back(reader);
    if (!relocate(graph, {from, from_place, to, loop.place}, users))
      continue;
    if (updated.contains(from))
      updated.insert(to);
    graph.erase(copy);
  }
}

void follow_readers_layouts(CallGraph &graph) {
  const std::vector<Step> steps = graph.steps();
  for (const Step &step : llvm::reverse(steps)) {
    const StoragePtr from = step->output;
    const std::optional<Step> reader = graph.sole_reader(from);
    if (!graph.defining_loop(from) || !reader || !(*reader)->loop ||
        (*reader)->loop->points() < 2 * from->count || !step->loop->reductions().empty())
      continue;
    const Loop &wide = *(*reader)->loop;
    const std::vector<Expr> loads = wide.loads();
    const Expr first =
        *llvm::find_if(loads, [&](const Expr &each) { return each->storage == from; });
    const auto stride = stride_along(Index(first->operands[0]), wide.variables.back());
    Point order = step->loop->variables;
    const auto fastest = llvm::find_if(order, [&](const Index &each) {
      return stride > 1 && stride_along(step->loop->place, each) == stride;
    });
    if (fastest == order.end() || extent_of(*fastest) != extent_of(wide.variables.back()))
      continue;
    std::rotate(fastest, fastest + 1, order.end());
    const Relocation relocation(from, step->loop->place, make_storage(from->type, from->count),
                                flattened(order));
    relocate(graph, relocation, {step, *reader});
    Call writer = *step;
    writer.loop->variables = order;
    graph.replace(step, std::move(writer));
  }
}

} // namespace kernelbind::onnx
