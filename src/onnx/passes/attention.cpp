// The passes for a transformer's attention.
#include "onnx/passes/operands.hpp"
#include "onnx/passes/passes.hpp"

#include <llvm/ADT/STLExtras.h>

namespace kernelbind::onnx {
namespace {

bool is_projection(const CallGraph &graph, const Call &call) {
  const auto is = [&](std::int64_t value, auto... names) {
    return ((call.integer(names) == value) && ...);
  };
  // Only a loop or a product can read a part of the merged output at no cost.
  return call.entry == pitched_convolution && call.origin.operations.front() != "Conv" &&
         call.origin.operations.front() != "ConvTranspose" &&
         is(0, "residual_mode", "scale_input", "activation") && !call.output->parameter &&
         call.buffer("weights")->constant && call.buffer("bias")->constant &&
         llvm::all_of(graph.readers(call.output), [](const Step &reader) {
           return reader->loop || reader->entry == strided_product;
         });
}

StoragePtr stacked_constants(Builder &builder, const std::vector<Step> &layers,
                             const std::string &name) {
  const Element type = layers.front()->buffer(name)->type;
  const std::int64_t run = name == "bias" ? 1 : layers.front()->integer("filt_c");
  std::string bytes;
  for (const Step &layer : layers)
    bytes.append(layer->buffer(name)->constant->bytes, 0,
                 layer->integer("filt_k") * run * size_of(type));
  Tensor all = builder.reserve(type, {static_cast<std::int64_t>(bytes.size() / size_of(type))});
  all.bytes = std::move(bytes);
  return Builder::constant(std::move(all)).storage;
}

void merge(CallGraph &graph, Builder &builder, const std::vector<Step> &layers) {
  Call merged = *layers.front();
  const std::int64_t rows = output_pixels(merged);
  std::int64_t width = 0;
  for (const Step &layer : layers)
    width += layer->integer("filt_k");
  if (width > INT32_MAX / std::max(rows, merged.integer("filt_c")))
    return;
  for (const char *name : {"weights", "bias"})
    merged.arguments[name] = stacked_constants(builder, layers, name);
  merged.arguments["filt_k"] = merged.arguments["output_pitch"] = width;
  merged.output = make_storage(merged.output->type, rows * width);
  merged.origin =
      merged.origin.then({{}, {fmt::format("{} more of its input", layers.size() - 1)}});
  graph.insert(layers.front(), merged);
  for (std::int64_t first = 0; const Step &layer : layers) {
    const std::int64_t own = layer->integer("filt_k");
    const Point point = variables_for({rows, own});
    const Expr part = load(merged.output, point[0] * width + point[1] + first);
    graph.replace(layer, loop_call(dense_loop(point, part), layer->output, layer->origin.copy()));
    first += own;
  }
}

/// scale * scores + mask.
struct Logits {
  Expr scores; ///< A load of a product's output.
  double scale = 1;
  Expr mask = {};
};

class Attention {
public:
  Attention(CallGraph &graph, Step second)
      : graph_(graph), second_(second), weights_(*StridedOperand::find(*second, "A")),
        place_(flattened(weights_.point)) {}

  void fuse() {
    if (second_->buffer("A")->constant || second_->real("scale") != 1)
      return;
    Expr weight = expanded(load(second_->buffer("A"), weights_.place(*second_)));
    // PyTorch writes this for the rows that are masked whole.
    const bool zeroes_nan =
        is_call(weight, "choose") && literal_value(weight->operands[1]) == 0 &&
        weight->operands[0] == cast(weight->type, call("IsNaN", {weight->operands[2]}));
    if (zeroes_nan)
      weight = Expr(weight->operands[2]);
    const std::optional<Step> softmax = writer_at_own_place(weight);
    if (!softmax || (*softmax)->softmax_length != second_->integer("K"))
      return;
    const auto logits = as_logits(expanded(load(inputs_of(**softmax).at(0), place_)));
    if (logits)
      replace_with_attention(**writer_at_own_place(logits->scores), *logits, zeroes_nan);
  }

private:
  std::optional<Step> writer_at_own_place(const Expr &expr) const {
    return expr->storage && expr->operands[0] == place_ &&
                   expr->storage->count == points_of(place_->variables)
               ? graph_.sole_writer(expr->storage)
               : std::nullopt;
  }

  /// With the loops that write tensors as large as the scores put in, and no rounding between them.
  Expr expanded(Expr formula) const {
    constexpr int deepest = 8;
    constexpr std::size_t largest = 200;
    for (int depth = 0; depth < deepest && subexpressions({formula}).size() < largest; ++depth)
      formula = Rewriter([&](const Expr &expr) {
        if (is_call(expr, "round_to_half") && !literal_value(expr->operands[0]))
          return expr->operands[0];
        const Loop *loop = expr->storage ? graph_.defining_loop(expr->storage) : nullptr;
        return loop && loop->points() == points_of(place_->variables) && loop->reductions().empty()
                   ? loop->value_at(Index(expr->operands[0]))
                   : expr;
      })(formula);
    return formula;
  }

  std::optional<Logits> as_logits(const Expr &formula) const {
    if (const std::optional<Step> writer = writer_at_own_place(formula)) {
      const Call &first = **writer;
      const auto is_as_second = [&](const char *name) {
        return first.integer(name) == second_->integer(name);
      };
      if (first.entry != strided_product || first.output->type != second_->output->type ||
          !llvm::all_of(std::array{"batch", "heads", "M"}, is_as_second))
        return std::nullopt;
      return Logits{formula, first.real("scale")};
    }
    // A Where is no mask that can be added, since it also replaces a score that is NaN.
    const bool adds = is_call(formula, "Add"), divides = is_call(formula, "Div");
    if (!adds && !divides && !is_call(formula, "Mul"))
      return std::nullopt;
    for (const std::size_t side : {0, 1}) {
      const Expr &other = formula->operands[1 - side];
      const std::optional<double> number = literal_value(other);
      const bool fits = adds || (number && (side == 0 || !divides));
      std::optional<Logits> logits =
          fits && ++steps_ < 64 ? as_logits(formula->operands[side]) : std::nullopt;
      if (!logits)
        continue;
      if (logits->mask)
        logits->mask = call(formula->function->name, {logits->mask, other});
      else if (adds)
        logits->mask = other;
      if (!adds)
        logits->scale = divides ? logits->scale / *number : logits->scale * *number;
      return logits;
    }
    return std::nullopt;
  }

  /// Gives the call an operand whose rows have no gaps. It is computed first, unless it is there.
  void put_rows(Call &call, const std::string &name, const Point &point, Expr formula,
                Element type) {
    const auto has_rows = [&] {
      const Linear sum{Index(formula->operands[0])};
      return (extent_of(point[3]) == 1 || sum.factor_of(point[3]) == 1) &&
             llvm::all_of(sum.factors, [](const auto &term) {
               return term.first->kind == Term::Kind::Variable && term.second > 0;
             });
    };
    StoragePtr storage = formula->storage;
    Index place = storage ? Index(formula->operands[0]) : Index();
    if (!storage || storage->type != type || !has_rows()) {
      Point used;
      for (const Index &each : point)
        if (&each == &point[3] || depends_on(formula, each))
          used.push_back(each);
      const Loop loop = dense_loop(used, formula);
      storage = make_storage(type, loop.points());
      place = loop.place;
      graph_.insert(second_, loop_call(loop, storage, second_->origin.copy()));
    }
    const Linear sum(place);
    call.arguments.insert({{name, storage},
                           {name + "_offset", sum.constant},
                           {name + "_batch", sum.factor_of(point[0])},
                           {name + "_head", sum.factor_of(point[1])},
                           {name + "_row", sum.factor_of(point[2])}});
  }

  void replace_with_attention(const Call &first, const Logits &logits, bool zeroes_nan) {
    const auto size = [&](const char *name) { return second_->integer(name); };
    const Element type = second_->output->type;
    Call fused{std::string(attention_entry),
               {{"batch", size("batch")},
                {"heads", size("heads")},
                {"queries", size("M")},
                {"keys", size("K")},
                {"depth", first.integer("K")},
                {"value_depth", size("N")},
                {"scale", static_cast<float>(logits.scale)},
                {"add_mask", logits.mask ? 1 : 0},
                {"nan_to_zero", zeroes_nan ? 1 : 0},
                {"allow_tf32", 0}}};
    const auto put = [&](const std::string &name, const Call &product, const std::string &own) {
      const StridedOperand operand = *StridedOperand::find(product, own);
      Point point = operand.point;
      if (name == "K")
        std::swap(point[2], point[3]);
      put_rows(fused, name, point, load(product.buffer(own), operand.place(product)), type);
    };
    put("Q", first, "A");
    put("K", first, "B");
    put("V", *second_, "B");
    if (logits.mask)
      put_rows(fused, "mask", weights_.point, logits.mask, Element::F32);
    fused.arguments.insert({{"mask", StoragePtr()},
                            {"mask_offset", 0},
                            {"mask_batch", 0},
                            {"mask_head", 0},
                            {"mask_row", 0}});
    fused.output = make_storage(type, second_->output->count);
    fused.origin = first.origin.then({{}, {"Softmax", "its product"}});
    graph_.insert(second_, fused);

    // The transpose that usually follows undoes this one.
    const Point at = variables_for({size("batch"), size("heads"), size("M"), size("N")});
    const Expr result = load(fused.output, flattened({at[0], at[2], at[1], at[3]}));
    graph_.replace(second_,
                   loop_call(dense_loop(at, result), second_->output, second_->origin.copy()));
  }

  CallGraph &graph_;
  const Step second_;
  const StridedOperand weights_; ///< Its variables are the batch, head, query and key.
  const Index place_;
  mutable int steps_ = 0; ///< Bounds the search in a formula that shares its parts.
};

} // namespace

void merge_projections(CallGraph &graph, Builder &builder) {
  std::vector<std::vector<Step>> groups;
  std::map<std::tuple<StoragePtr, std::int64_t, std::int64_t>, std::size_t> group_of;
  for (const Step &step : graph.steps()) {
    if (!is_projection(graph, *step))
      continue;
    const auto [entry, is_new] = group_of.try_emplace(
        {step->buffer("input"), step->integer("input_w"), step->integer("input_c")}, groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]).push_back(step);
  }
  for (const std::vector<Step> &layers : groups)
    if (layers.size() > 1)
      merge(graph, builder, layers);
}

void fuse_attention(CallGraph &graph) {
  for (const Step &step : graph.steps())
    if (step->entry == strided_product)
      Attention(graph, step).fuse();
}

} // namespace kernelbind::onnx
