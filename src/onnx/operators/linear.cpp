// Matrix products.
#include "onnx/operators/operators.hpp"
#include "onnx/operators/product.hpp"

#include <algorithm>

namespace kernelbind::onnx {
namespace {

/// Each row is a pixel, and each column of the weights a filter. The rows keep their order in
/// memory, so an input whose other axes are transposed needs no copy.
Value multiply_by_weights(Builder &builder, const Value &input, const Value &weights) {
  Order order = builder.saves_memory ? planar_order(input.rank()) : input.order();
  std::erase(order, input.rank() - 1);
  order.push_back(input.rank() - 1);
  const std::int64_t depth = input.shape.back(), rows = input.count() / depth;
  const Value pixels =
      builder.in_order(input, order).seen_as(View::dense({1, depth, rows}, {0, 2, 1}));
  const Value sums =
      convolve_pointwise(builder, pixels, weights.seen_as(weights.transposed({1, 0})), 1, true);
  Shape shape = input.shape;
  shape.back() = weights.shape[1];
  return sums.seen_as(View::dense(shape, order));
}

Value multiply_with_strides(Builder &builder, const Product &product) {
  const std::int64_t heads = product.batch.empty() ? 1 : product.batch.back();
  const std::int64_t batch = count_of(product.batch) / heads;
  Call call{std::string(strided_product),
            {{"batch", batch},
             {"heads", heads},
             {"M", product.rows},
             {"N", product.columns},
             {"K", product.depth},
             {"scale", 1.0F},
             {"allow_tf32", 0}}};
  const auto put = [&](const std::string &name, const Value &given) {
    const Shape shape{batch, heads, given.shape[given.rank() - 2], given.shape.back()};
    Value operand = builder.reshape(product.whole_batch(given), shape);
    const auto is_contiguous = [&](std::size_t axis) {
      return shape[axis] == 1 || operand.strides[axis] == 1;
    };
    if (std::ranges::min(operand.strides) < 0 || (!is_contiguous(2) && !is_contiguous(3)))
      operand = builder.planar(operand);
    call.arguments.insert({{name, operand.storage}, {name + "_offset", operand.offset}});
    for (std::size_t axis = 0; const char *stride : {"_batch", "_head", "_row", "_column"})
      call.arguments[name + stride] = operand.strides[axis++];
  };
  put("A", product.left);
  put("B", product.right);
  return builder.add(std::move(call),
                     Builder::fresh(product.left.type(), View::planar(product.result)));
}

/// No built-in takes these types.
Value multiply_in_a_loop(Builder &builder, const Product &product) {
  const Value left = product.whole_batch(product.left), right = product.whole_batch(product.right);
  Shape shape = left.shape;
  shape.back() = product.columns;
  const Value result = builder.compute(left.type(), View::planar(shape), [&](const Point &point) {
    Point in_left = point, in_right = point;
    const Index step = in_left.back() = in_right[point.size() - 2] = variable(product.depth);
    return reduce("Add", {step}, element(left, in_left) * element(right, in_right));
  });
  return builder.reshape(result, product.result);
}

const Value &factor(const NodeContext &op, std::size_t index) {
  return op.input(index, {op.input(0).type()});
}

Value lower_matmul(const NodeContext &op) {
  return multiply(op.builder, factor(op, 0), factor(op, 1));
}

Value lower_gemm(const NodeContext &op) {
  const auto operand = [&](std::size_t index, const std::string &flag) {
    const Value &value = factor(op, index);
    if (value.rank() < 2 || !op.integer(flag, 0))
      return value;
    Order axes = planar_order(value.rank());
    std::swap(axes[axes.size() - 2], axes.back());
    return value.seen_as(value.transposed(axes));
  };
  if (op.floats(1).rank() != 2)
    refuse("its second input has {} axes, and must have 2", op.floats(1).rank());
  const Value product = multiply(op.builder, operand(0, "transA"), operand(1, "transB"));
  const auto scaled = [&](const Expr &value, const std::string &name) {
    return op.real(name, 1) == 1 ? value : value * op.real(name, 1);
  };
  std::vector<Value> terms{product};
  if (op.has(2) && op.real("beta", 1) != 0)
    terms.push_back(factor(op, 2).seen_as(factor(op, 2).broadcast(product.shape)));
  else if (op.real("alpha", 1) == 1)
    return product;
  return elementwise(op.builder, product.type(), terms, [&](const std::vector<Expr> &x) {
    return x.size() == 1 ? scaled(x[0], "alpha") : scaled(x[0], "alpha") + scaled(x[1], "beta");
  });
}

constexpr Operator linear_table[] = {{"MatMul", 2, "", lower_matmul},
                                     {"Gemm", 3, "alpha beta broadcast transA transB", lower_gemm}};

} // namespace

Value multiply(Builder &builder, const Value &a, const Value &b) {
  const bool is_heavy = computed_type(a.type()) == Element::F32;
  if (is_heavy && b.is_constant() && b.rank() == 2 && a.rank() > 0 && a.shape.back() == b.shape[0])
    return multiply_by_weights(builder, a, b);
  const Product product(builder, a, b);
  return is_heavy ? multiply_with_strides(builder, product) : multiply_in_a_loop(builder, product);
}

std::span<const Operator> linear_operators() { return linear_table; }

} // namespace kernelbind::onnx
