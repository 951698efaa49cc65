// Element-wise operators: those that are one function, and those that need more than its row.
#include "onnx/loops/composites.hpp"
#include "onnx/operators/operators.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cctype>
#include <deque>

namespace kernelbind::onnx {
namespace {

using Elements = std::vector<Expr>;

/// Before opset 7, the second operand's axes may begin at any of the first's.
Value aligned_operand(const NodeContext &op) {
  const Value &right = op.input(1);
  const std::size_t rank = op.input(0).rank();
  std::optional<std::int64_t> axis;
  if (op.integer("broadcast", 0))
    axis = op.attribute<std::int64_t>("axis");
  else if (op.node.operation == "PRelu" && op.opset < 7 && right.rank() == 1 && rank > 1)
    axis = 1;
  if (!axis)
    return right;
  Shape shape = right.shape;
  shape.resize(std::max(shape.size(), rank - checked_axis(*axis, rank)), 1);
  return op.builder.reshape(right, shape);
}

std::vector<Value> inputs_of_one_type(const NodeContext &op, std::size_t count) {
  std::vector<Value> inputs;
  for (std::size_t index = 0; index < count; ++index) {
    op.typed(index, op.input(0).type());
    inputs.push_back(index == 1 ? aligned_operand(op) : op.input(index));
  }
  return inputs;
}

Value lower_function(const NodeContext &op) {
  const Function &function = *find_function(op.node.operation);
  std::size_t input_count = 0;
  std::vector<double> attributes;
  for (const llvm::StringRef parameter : llvm::split(function.parameters, ' ')) {
    const auto [name, usual] = parameter.split('=');
    const auto given = op.node.attributes.find(name.str());
    if (usual.empty())
      ++input_count;
    else if (given != op.node.attributes.end() &&
             std::holds_alternative<std::int64_t>(given->second))
      attributes.push_back(static_cast<double>(op.integer(name.str(), 0)));
    else
      attributes.push_back(op.real(name.str(), std::stof(usual.str())));
  }
  const Element type =
      function.trait == Function::Trait::Condition ? Element::Bool : op.input(0).type();
  return elementwise(op.builder, type, inputs_of_one_type(op, input_count), [&](Elements x) {
    for (const double attribute : attributes)
      x.push_back(literal(x[0]->type, attribute));
    return call(function.name, x);
  });
}

/// An operator of any number of inputs takes them two at a time.
Value joined_inputs(const NodeContext &op, std::string_view function) {
  Value result = op.input(0);
  for (std::size_t index = 1; index < op.inputs.size(); ++index)
    result = elementwise(op.builder, result.type(), {result, op.typed(index, result.type())},
                         std::bind_front(call, function));
  return result;
}

Value lower_mean(const NodeContext &op) {
  const Value sum = joined_inputs(op, "Add");
  return elementwise(op.builder, sum.type(), {sum}, [&](const Elements &x) {
    return x[0] / static_cast<double>(op.inputs.size());
  });
}

Value lower_clip(const NodeContext &op) {
  const Element type = op.input(0).type();
  const auto bound = [&](const std::string &name, std::size_t index, std::string_view beyond) {
    if (!op.has(index)) {
      const auto given = op.attribute<float>(name);
      return given ? literal(type, *given) : identity_of(beyond, computed_type(type));
    }
    if (op.typed(index, type).count() != 1)
      refuse("its {} must have one element", name);
    return load(op.input(index).storage, op.input(index).offset);
  };
  const Expr low = bound("min", 1, "Max"), high = bound("max", 2, "Min");
  return elementwise(op.builder, type, {op.input(0)},
                     [&](const Elements &x) { return call("clip", {x[0], low, high}); });
}

Value cast_to(const NodeContext &op, Element type) {
  const Value &input = op.input(0);
  // A constant is rounded as it is stored.
  if (type == input.type() || input.is_constant())
    return op.builder.converted(input, type);
  return elementwise(op.builder, type, {input},
                     [&](const Elements &x) { return cast(type, x[0]); });
}

Value lower_cast(const NodeContext &op) {
  return cast_to(op, checked_element(op.required<std::int64_t>("to")));
}

Value lower_where(const NodeContext &op) {
  const Element type = op.input(1).type();
  return elementwise(op.builder, type, {op.typed(0, Element::Bool), op.input(1), op.typed(2, type)},
                     [](const Elements &x) { return where(x[0], x[1], x[2]); });
}

Value lower_pow(const NodeContext &op) {
  return elementwise(
      op.builder, op.input(0).type(), {op.input(0), aligned_operand(op)}, [](const Elements &x) {
        if (is_real(x[0]->type) || literal_value(x[1]) == 2)
          return power(x[0], cast(x[0]->type, x[1]));
        // A device's pow may fall just short of a whole result.
        const Expr result = call("power", {cast(Element::F64, x[0]), cast(Element::F64, x[1])});
        const Expr whole = call("Round", {result});
        const Expr is_whole =
            call("Less", {call("Abs", {result - whole}), call("Abs", {result}) * 0x1p-47});
        return where(is_whole, whole, result);
      });
}

Value lower_mod(const NodeContext &op) {
  return elementwise(op.builder, op.input(0).type(), inputs_of_one_type(op, 2),
                     [&](const Elements &x) {
                       const Expr rest = call("truncated_mod", x);
                       return op.integer("fmod", 0) ? rest : call("with_sign_of", {rest, x[1]});
                     });
}

Value lower_shift(const NodeContext &op) {
  const bool is_left = op.required<std::string>("direction") == "LEFT";
  const Element type = op.input(0, {Element::U8, Element::U16, Element::U32, Element::U64}).type();
  return elementwise(op.builder, type, inputs_of_one_type(op, 2),
                     std::bind_front(call, is_left ? "shift_left" : "shift_right"));
}

Value lower_gelu(const NodeContext &op) {
  const bool is_exact = op.text("approximate", "none") == "none";
  return elementwise(op.builder, op.input(0).type(), {op.input(0)},
                     [&](const Elements &x) { return is_exact ? gelu(x[0]) : gelu_by_tanh(x[0]); });
}

constexpr Operator elementwise_table[] = {
    {"Sum", any_inputs, "", [](const NodeContext &op) { return joined_inputs(op, "Add"); }},
    {"Max", any_inputs, "", [](const NodeContext &op) { return joined_inputs(op, "Max"); }},
    {"Min", any_inputs, "", [](const NodeContext &op) { return joined_inputs(op, "Min"); }},
    {"Mean", any_inputs, "", lower_mean},
    {"Clip", 3, "min max", lower_clip},
    {"Cast", 1, "to saturate round_mode", lower_cast},
    {"CastLike", 2, "saturate round_mode",
     [](const NodeContext &op) { return cast_to(op, op.input(1).type()); }},
    {"Where", 3, "", lower_where},
    {"Pow", 2, "axis broadcast", lower_pow},
    {"Mod", 2, "fmod=0|1", lower_mod},
    {"BitShift", 2, "direction=LEFT|RIGHT", lower_shift},
    {"Gelu", 1, "approximate=none|tanh", lower_gelu}};

} // namespace

View layout_like(const std::vector<Value> &inputs, const Shape &shape) {
  const auto claim = [](const Value &value) {
    return std::pair(value.count(), value.storage->writer);
  };
  const Value *leader = nullptr;
  for (const Value &input : inputs)
    if (input.storage && !input.is_constant() && input.rank() == shape.size() &&
        (!leader || claim(input) > claim(*leader)))
      leader = &input;
  return leader ? View::dense(shape, leader->order()) : View::planar(shape);
}

Value elementwise(Builder &builder, Element type, const std::vector<Value> &inputs,
                  const std::function<Expr(const Elements &)> &formula) {
  Shape shape;
  for (const Value &input : inputs)
    shape = broadcast_shapes(shape, input.shape);
  return builder.compute(type, layout_like(inputs, shape), [&](const Point &point) {
    Elements elements;
    for (const Value &input : inputs)
      elements.push_back(element(input, point));
    return formula(elements);
  });
}

std::span<const Operator> elementwise_operators() { return elementwise_table; }

std::span<const Operator> function_operators() {
  static std::deque<std::string> attribute_lists;
  static const std::vector<Operator> table = [] {
    std::vector<Operator> rows;
    for (const Function &function : all_functions()) {
      std::size_t inputs = 0;
      std::string &attributes = attribute_lists.emplace_back();
      for (const llvm::StringRef parameter : llvm::split(function.parameters, ' '))
        if (parameter.contains('='))
          attributes += parameter.split('=').first.str() + ' ';
        else if (++inputs == 2)
          attributes += "axis broadcast ";
      if (std::isupper(function.name.front()))
        rows.push_back({function.name, inputs, attributes, lower_function});
    }
    return rows;
  }();
  return table;
}

} // namespace kernelbind::onnx
