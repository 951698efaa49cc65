// Readers come first, so that each has its final form when the loops that it reads are weighed.
#include "onnx/passes/passes.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace kernelbind::onnx {
namespace {

/// These bound a kernel's compile time and its arguments.
constexpr std::size_t most_terms = 300, most_buffers = 16, most_inlined_readers = 16;

/// Whether it costs about as much to compute as to load.
bool is_trivial(const Loop &loop) {
  std::size_t tensors = 0, operations = 0;
  for (const Expr &expr : subexpressions({loop.value})) {
    if (expr->kind == Term::Kind::Reduce ||
        (expr->function && expr->function->trait == Function::Trait::Costly))
      return false;
    tensors += expr->storage && !expr->storage->constant;
    operations += !expr->is_index() && expr->kind != Term::Kind::Literal;
  }
  return tensors <= 1 && operations <= 6;
}

/// The variables that a loop's tasks walk.
Variables outer_variables(const Loop &loop) {
  const std::vector<Expr> reductions = loop.reductions();
  Variables outer;
  for (const Expr &reduction : reductions)
    outer.insert(reduction->variables.begin(), reduction->variables.end());
  return reductions.empty() ? variables_of(loop.variables) : outer;
}

/// A loop may read a value in a few places, as a softmax does, but not for each of many results.
bool computes_little_twice(const Loop &reader, const StoragePtr &storage) {
  constexpr std::int64_t most_places = 3;
  std::int64_t places = 0;
  for (const Expr &each : reader.loads()) {
    if (each->storage != storage)
      continue;
    Variables walked = outer_variables(reader);
    walked.insert(each->variables.begin(), each->variables.end());
    if (++places > most_places || points_of(walked) > storage->count)
      return false;
  }
  return true;
}

bool has_reductions_once_a_task(const Loop &fused, const Loop &writer) {
  const std::vector<Expr> reductions = fused.reductions();
  const Variables outer = outer_variables(fused);
  // A task also stores all that depends on its reductions, which must not be most of the work.
  return !fused.is_update && std::ranges::includes(variables_of(fused.variables), outer) &&
         llvm::all_of(reductions, [&](const Expr &each) { return each->variables == outer; }) &&
         points_of(outer) <= points_of(outer_variables(writer)) &&
         fused.points() / points_of(outer) <=
             std::max(length_of(writer.reductions().front()),
                      writer.points() / points_of(outer_variables(writer)));
}

std::optional<Call> with_inlined(const Call &reader, const Call &writer, bool is_free) {
  const Loop &source = *writer.loop;
  const bool reduces = !source.reductions().empty();
  if (!reader.loop || (!is_free && !reduces && !computes_little_twice(*reader.loop, writer.output)))
    return std::nullopt;
  Call fused = reader;
  fused.loop = reader.loop->with_loads_of(writer.output, std::bind_front(&Loop::value_at, &source));
  if (subexpressions(fused.loop->roots()).size() > most_terms)
    return std::nullopt;
  fused.loop = fused.loop->simplified();
  if (inputs_of(fused).size() > most_buffers ||
      (reduces && !has_reductions_once_a_task(*fused.loop, source)))
    return std::nullopt;
  fused.origin = writer.origin.then(reader.origin);
  return fused;
}

/// Once it is inlined, its inputs are kept for as long as its output would have been.
bool reads_more_than_it_writes(const Call &call) {
  std::uint64_t bytes = 0;
  for (const StoragePtr &input : inputs_of(call))
    bytes += input->parameter ? 0 : input->bytes();
  return bytes > call.output->bytes();
}

/// Returns whether anything changed.
bool sweep(CallGraph &graph, const Target &target) {
  bool has_changed = false;
  const std::vector<Step> steps = graph.steps();
  for (const Step &step : llvm::reverse(steps)) {
    if (step->output->parameter || !graph.defining_loop(step->output) ||
        (target.saves_memory && reads_more_than_it_writes(*step)))
      continue;
    const bool is_free =
        is_trivial(*step->loop) || (target.saves_memory && graph.sole_reader(step->output));
    if (graph.reader_count(step->output) > (is_free ? most_inlined_readers : 1))
      continue;
    const std::vector<Step> readers = graph.readers(step->output);
    std::vector<Call> fused;
    for (const Step &reader : readers)
      if (std::optional<Call> call = with_inlined(*reader, *step, is_free))
        fused.push_back(std::move(*call));
    if (fused.size() != readers.size())
      continue;
    for (std::size_t index = 0; index < readers.size(); ++index)
      graph.replace(readers[index], std::move(fused[index]));
    graph.erase(step);
    has_changed = true;
  }
  return has_changed;
}

} // namespace

// A loop that has taken in a reduction may then fit a reader that it did not fit before, as the
// square root of a variance does.
void inline_loops(CallGraph &graph, const Target &target) {
  constexpr int most_sweeps = 4;
  for (int done = 0; done < most_sweeps && sweep(graph, target); ++done) {
  }
}

} // namespace kernelbind::onnx
