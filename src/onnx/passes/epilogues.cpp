// What a convolution does to its sums before it stores them, and to its input.
#include "onnx/loops/fold.hpp"
#include "onnx/passes/activations.hpp"
#include "onnx/passes/passes.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace kernelbind::onnx {
namespace {

/// As the pitched convolution numbers them.
enum class Residual { None, AddedBefore, AddedAfter, MultipliedAfter };

/// x * scale + shift, where neither depends on x.
struct Affine {
  Expr scale, shift;
};

bool contains(const Expr &expr, const Expr &part) {
  return llvm::is_contained(subexpressions({expr}), part);
}

std::optional<Affine> as_affine(const Expr &formula, const Expr &x) {
  if (formula == x)
    return Affine{literal(x->type, 1), literal(x->type, 0)};
  if (formula->kind != Term::Kind::Apply || formula->operands.size() != 2)
    return std::nullopt;
  const bool is_first = contains(formula->operands[0], x);
  const Expr &other = formula->operands[is_first];
  const auto inner = contains(other, x) ? std::nullopt : as_affine(formula->operands[!is_first], x);
  if (!inner)
    return std::nullopt;
  const auto &[scale, shift] = *inner;
  if (is_call(formula, "Add"))
    return Affine{scale, shift + other};
  if (is_call(formula, "Sub"))
    return is_first ? Affine{scale, shift - other} : Affine{scale * -1, other - shift};
  if (is_call(formula, "Mul"))
    return Affine{scale * other, shift * other};
  if (is_call(formula, "Div") && is_first)
    return Affine{scale / other, shift / other};
  return std::nullopt;
}

class Epilogue {
public:
  Epilogue(CallGraph &graph, Builder &builder, const Target &target, Step step)
      : graph_(graph), builder_(builder), target_(target), step_(step), call_(*step),
        is_pitched_(call_.entry == pitched_convolution),
        residual_flag_(is_pitched_ ? "residual_mode" : "add_residual") {}

  bool fold_affine() {
    const std::optional<Step> next = graph_.sole_reader(call_.output);
    if (!next || !is_elementwise(**next) || has_activation() || call_.integer(residual_flag_) > 1 ||
        !call_.buffer("bias")->constant)
      return false;
    const Loop &loop = *(*next)->loop;
    const auto affine = as_affine(loop.value, load(call_.output, loop.place));
    const auto scales = affine ? per_filter(loop, affine->scale) : std::nullopt;
    const auto shifts = scales ? per_filter(loop, affine->shift) : std::nullopt;
    if (!shifts)
      return false;
    if (std::ranges::count(*scales, 1) != std::ssize(*scales)) {
      if (call_.integer(residual_flag_) != 0 || !can_scale_weights(*scales))
        return false;
      change_filters("weights", terms(),
                     [&](double value, std::size_t filter) { return value * (*scales)[filter]; });
    }
    change_filters("bias", 1, [&](double value, std::size_t filter) {
      return value * (*scales)[filter] + (*shifts)[filter];
    });
    return absorb({*next});
  }

  bool fold_residual() {
    const std::optional<Step> next = graph_.sole_reader(call_.output);
    if (!next || !is_elementwise(**next) || call_.integer(residual_flag_) != 0)
      return false;
    const Loop &loop = *(*next)->loop;
    const Expr x = load(call_.output, loop.place);
    const bool adds = is_call(loop.value, "Add");
    if ((!adds && !is_call(loop.value, "Mul")) || llvm::count(loop.value->operands, x) != 1)
      return false;
    const Expr &other = loop.value->operands[loop.value->operands[0] == x];
    const Residual mode = !adds              ? Residual::MultipliedAfter
                          : has_activation() ? Residual::AddedAfter
                                             : Residual::AddedBefore;
    if (!other->storage || other->storage == call_.output || other->operands[0] != loop.place ||
        (!is_pitched_ && mode != Residual::AddedBefore))
      return false;
    call_.arguments[residual_flag_] = static_cast<std::int64_t>(mode);
    call_.arguments["residual"] = other->storage;
    call_.in_place = {"residual"};
    return absorb({*next});
  }

  /// Follows the loops that depend on nothing but the output. Wherever a single tensor is all that
  /// is still needed of them, it may be an activation. The last such is taken.
  bool fold_activation() {
    constexpr std::size_t longest = 12;
    if (has_activation() || call_.integer(residual_flag_) > 1)
      return false;
    const Expr x = load(call_.output, 0);
    std::map<StoragePtr, Expr> formulas{{call_.output, x}};
    std::vector<Step> chain, best_chain;
    Activation best;
    while (chain.size() < longest) {
      const std::optional<Step> next = next_in_chain(chain, formulas);
      if (!next)
        break;
      chain.push_back(*next);
      const Expr formula = Rewriter([&](const Expr &expr) {
        return expr->storage ? formulas.at(expr->storage) : expr;
      })((*next)->loop->value);
      const auto found =
          recognise_activation(formula, x, call_.output->type == Element::F16 ? 2e-3 : 1e-6);
      if (found && (is_pitched_ || found->kind <= Activation::Kind::HardSwish) &&
          are_read_only_by(formulas, chain)) {
        best = *found;
        best_chain = chain;
      }
      formulas[(*next)->output] = formula;
    }
    if (best_chain.empty())
      return false;
    call_.arguments["activation"] = static_cast<std::int64_t>(best.kind);
    call_.arguments["activation_a"] = best.a;
    call_.arguments["activation_b"] = best.b;
    return absorb(best_chain);
  }

private:
  bool has_activation() const { return call_.integer("activation") != 0; }

  /// Whether it writes a tensor like the convolution's output.
  bool is_elementwise(const Call &next) const {
    return graph_.defining_loop(next.output) && next.output->count == call_.output->count &&
           next.output->type == call_.output->type && next.loop->reductions().empty();
  }

  std::optional<Step> next_in_chain(const std::vector<Step> &chain,
                                    const std::map<StoragePtr, Expr> &formulas) const {
    constexpr std::size_t most_readers = 6;
    std::vector<StoragePtr> tensors{call_.output};
    for (const Step &step : chain)
      tensors.push_back(step->output);
    for (const StoragePtr &tensor : tensors) {
      if (graph_.reader_count(tensor) > most_readers)
        return std::nullopt;
      for (const Step &reader : graph_.readers(tensor))
        if (!llvm::is_contained(chain, reader) && is_elementwise(*reader) &&
            llvm::all_of(reader->loop->loads(), [&](const Expr &each) {
              return formulas.contains(each->storage) && each->operands[0] == reader->loop->place;
            }))
          return reader;
    }
    return std::nullopt;
  }

  bool are_read_only_by(const std::map<StoragePtr, Expr> &formulas,
                        const std::vector<Step> &chain) const {
    const auto is_in_chain = [&](const Step &reader) { return llvm::is_contained(chain, reader); };
    return llvm::all_of(formulas, [&](const auto &each) {
      return !each.first->parameter && llvm::all_of(graph_.readers(each.first), is_in_chain);
    });
  }

  /// A formula's value for each filter, if it is a finite constant that varies with nothing else.
  /// An infinite factor in the weights would add infinities of both signs, which gives NaN.
  std::optional<std::vector<double>> per_filter(const Loop &loop, const Expr &formula) const {
    const std::int64_t filters = call_.integer("filt_k");
    const std::int64_t pitch = is_pitched_ ? 1 : output_pixels(call_) / call_.integer("input_n");
    const Index filter = variable(filters);
    const Index place =
        (variable(call_.output->count / filters / pitch) * filters + filter) * pitch +
        variable(pitch);
    const Loop table = dense_loop({filter}, Rewriter(solve(loop.place, place))(formula));
    if (table.value->variables.size() != depends_on(table.value, filter) || !can_fold(table))
      return std::nullopt;
    Tensor folded = Tensor::zeros(Element::F32, {filters});
    fold_into(table, folded);
    std::vector<double> values;
    for (std::int64_t index = 0; index < filters; ++index)
      if (!(std::abs(values.emplace_back(folded.real(index))) <= FLT_MAX))
        return std::nullopt;
    return values;
  }

  /// Whether each filter keeps its digits in the type that its weights are stored or used in.
  bool can_scale_weights(const std::vector<double> &scales) const {
    const TensorPtr weights = call_.buffer("weights")->constant;
    if (!weights)
      return false;
    const bool are_halves = weights->type == Element::F16 || target_.rounds(weights->type);
    const std::size_t run = terms();
    for (std::size_t filter = 0; filter < scales.size(); ++filter) {
      double largest = 0;
      for (std::size_t index = filter * run; index < (filter + 1) * run; ++index)
        largest = std::max(largest, std::abs(weights->real(index) * scales[filter]));
      if (largest > (are_halves ? 65504 : FLT_MAX) ||
          (are_halves && largest != 0 && largest < 0x1p-13))
        return false;
    }
    return true;
  }

  std::int64_t terms() const {
    return call_.integer("filt_c") * call_.integer("filt_h") * call_.integer("filt_w");
  }

  /// Replaces a constant argument, whose elements are in equal runs for each filter.
  void change_filters(const std::string &name, std::int64_t run, auto change) {
    const TensorPtr before = call_.buffer(name)->constant;
    Tensor after = builder_.reserve(before->type, {call_.integer("filt_k") * run});
    for (std::size_t index = 0, count = after.count(); index < count; ++index)
      after.set_real(index, change(before->real(index), index / run));
    call_.arguments[name] = Builder::constant(std::move(after)).storage;
  }

  /// The convolution takes the last loop's place, where all its operands have been computed.
  bool absorb(const std::vector<Step> &loops) {
    for (const Step &loop : loops)
      call_.origin = call_.origin.then(loop->origin);
    call_.output = loops.back()->output;
    graph_.erase(step_);
    std::for_each(loops.begin(), loops.end() - 1, std::bind_front(&CallGraph::erase, &graph_));
    graph_.replace(step_ = loops.back(), call_);
    return true;
  }

  CallGraph &graph_;
  Builder &builder_;
  const Target &target_;
  Step step_;
  Call call_;
  const bool is_pitched_;
  const std::string residual_flag_;
};

std::vector<Step> calls_of(const CallGraph &graph,
                           std::initializer_list<std::string_view> entries) {
  std::vector<Step> steps = graph.steps();
  std::erase_if(steps, [&](const Step &step) { return !llvm::is_contained(entries, step->entry); });
  return steps;
}

} // namespace

void fuse_epilogues(CallGraph &graph, Builder &builder, const Target &target) {
  for (const Step &step : calls_of(graph, {pitched_convolution, fused_planar})) {
    const bool takes_all = step->entry == pitched_convolution || !target.has_plain_convolutions;
    Epilogue epilogue(graph, builder, target, step);
    while (epilogue.fold_affine() ||
           (takes_all && (epilogue.fold_activation() || epilogue.fold_residual()))) {
    }
  }
}

void fuse_input_scales(CallGraph &graph) {
  for (const Step &step : calls_of(graph, {pitched_convolution})) {
    const StoragePtr &input = step->buffer("input");
    const Loop *loop = graph.defining_loop(input);
    const std::int64_t images = step->integer("input_n"), channels = step->integer("input_c");
    const std::int64_t pixels = step->integer("input_h") * step->integer("input_w");
    if (!loop || !is_call(loop->value, "Mul") || !graph.sole_reader(input) || pixels == 1 ||
        step->integer("filt_h") * step->integer("filt_w") * step->integer("groups") != 1 ||
        step->buffer("residual") == input)
      continue;
    const Point point = variables_for({images, pixels, channels});
    const Expr product = loop->value_at(flattened(point));
    for (const std::size_t first : {0, 1}) {
      const Expr &image = product->operands[first], &scale = product->operands[1 - first];
      if (!image->storage || !scale->storage || image->operands[0] != flattened(point) ||
          scale->operands[0] != flattened({point[0], point[2]}))
        continue;
      Call scaled = *step;
      scaled.arguments["input"] = image->storage;
      scaled.arguments["input_scale"] = scale->storage;
      scaled.arguments["scale_input"] = 1;
      scaled.origin = scaled.origin.then({{}, {"input scale"}});
      graph.replace(step, scaled);
      break;
    }
  }
}

void unfuse_convolutions(CallGraph &graph) {
  for (const Step &step : calls_of(graph, {fused_planar})) {
    const Call fused = *step;
    if (fused.integer("padding_h") != fused.integer("padding_bottom") ||
        fused.integer("padding_w") != fused.integer("padding_right"))
      continue;
    Call plain = fused;
    plain.entry = plain_convolution;
    plain.output = make_storage(fused.output->type, fused.output->count);
    plain.arguments.erase("bias");
    plain.arguments.insert({{"alpha", 1.0F}, {"beta", 0.0F}});
    const std::int64_t images = fused.integer("input_n");
    const Point point =
        variables_for({images, fused.integer("filt_k"), output_pixels(fused) / images});
    const Expr sum = load(plain.output, flattened(point)) + load(fused.buffer("bias"), point[1]);
    graph.replace(step, plain);
    graph.insert_after(step, loop_call(dense_loop(point, sum), fused.output, fused.origin));
  }
}

} // namespace kernelbind::onnx
