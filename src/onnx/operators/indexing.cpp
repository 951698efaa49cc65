// Operators whose indices are a tensor. A constant index that is out of range is refused. At run
// time, a gather gives NaN or 0 for one, and a scatter leaves it out.
#include "onnx/loops/fold.hpp"
#include "onnx/operators/operators.hpp"

#include <algorithm>
#include <cmath>

namespace kernelbind::onnx {
namespace {

const Value &index_input(const NodeContext &op) {
  return op.input(1).type() == Element::I32 ? op.input(1) : op.typed(1, Element::I64);
}

/// `sizes` has the length of the axis for each index in turn, and repeats.
void check_constant_indices(const NodeContext &op, const Shape &sizes) {
  if (!op.input(1).is_constant())
    return;
  const TensorPtr indices = op.constant(1);
  for (std::size_t place = 0, count = indices->count(); place < count; ++place)
    if (const std::int64_t index = indices->integer(place), size = sizes[place % sizes.size()];
        index < -size || index >= size)
      refuse("its index {} is outside an axis of size {}", index, size);
}

/// A point of a tensor, some of whose indices come from another.
struct Address {
  explicit Address(Point known) : point(std::move(known)) {}

  /// A negative index counts from the end.
  void look_up(std::size_t axis, const Expr &given, std::int64_t size) {
    if (size == 0)
      refuse("it indexes an axis that has no elements");
    const Expr is_negative = call("Less", {given, literal(given->type, 0)});
    const Expr index = where(is_negative, given + static_cast<double>(size), given);
    point[axis] = clamped(index, size);
    is_valid = both(is_valid, within(index, size));
  }

  Expr read(const Value &data) const {
    return where(is_valid, element(data, point),
                 literal(data.type(), is_real(data.type()) ? NAN : 0));
  }

  Point point;
  Expr is_valid = literal(Element::Bool, 1);
};

Value lower_gather(const NodeContext &op) {
  const Value &data = op.input(0), &indices = index_input(op);
  const std::size_t axis = checked_axis(op.integer("axis", 0), data.rank());
  const std::int64_t size = data.shape[axis];
  Shape shape = data.shape;
  shape.insert(shape.erase(shape.begin() + axis), indices.shape.begin(), indices.shape.end());
  check_constant_indices(op, {size});
  if (indices.is_constant() && indices.count() == 1) {
    const std::int64_t index = op.constant(1)->integer(0);
    return op.builder.reshape(data.seen_as(data.sliced(axis, index < 0 ? index + size : index, 1)),
                              shape);
  }
  return op.builder.compute(data.type(), View::planar(shape), [&](Point point) {
    const auto first = point.begin() + axis, last = first + indices.rank();
    const Expr index = element(indices, {first, last});
    point.insert(point.erase(first, last), 0);
    Address address(point);
    address.look_up(axis, index, size);
    return address.read(data);
  });
}

/// For GatherElements and ScatterElements. Returns the axis.
std::size_t check_element_indices(const NodeContext &op) {
  const Value &data = op.input(0), &indices = index_input(op);
  const std::size_t axis = checked_axis(op.integer("axis", 0), data.rank());
  Shape others = indices.shape;
  if (indices.rank() == data.rank())
    others[axis] = 0;
  if (!std::ranges::equal(others, data.shape, std::less_equal()))
    refuse("its indices [{}] do not fit its data [{}]", fmt::join(indices.shape, ", "),
           fmt::join(data.shape, ", "));
  check_constant_indices(op, {data.shape[axis]});
  return axis;
}

Address element_address(const NodeContext &op, std::size_t axis, const Point &point) {
  Address address(point);
  address.look_up(axis, element(op.input(1), point), op.input(0).shape[axis]);
  return address;
}

Value lower_gather_elements(const NodeContext &op) {
  const std::size_t axis = check_element_indices(op);
  return op.builder.compute(
      op.input(0).type(), View::planar(op.input(1).shape),
      [&](const Point &point) { return element_address(op, axis, point).read(op.input(0)); });
}

/// For GatherND and ScatterND, where the last axis of the indices holds the start of a point.
struct Tuples {
  explicit Tuples(const NodeContext &op)
      : data(op.input(0)), indices(index_input(op)), shared(op.integer("batch_dims", 0)),
        length(indices.rank() ? indices.shape.back() : 0) {
    if (length == 0 || shared >= indices.rank() || shared + length > data.rank() ||
        !std::equal(data.shape.begin(), data.shape.begin() + shared, indices.shape.begin()))
      refuse("its indices [{}] do not fit its data [{}]", fmt::join(indices.shape, ", "),
             fmt::join(data.shape, ", "));
    const auto rest = data.shape.begin() + shared + length;
    check_constant_indices(op, {rest - length, rest});
    shape.assign(indices.shape.begin(), indices.shape.end() - 1);
    shape.insert(shape.end(), rest, data.shape.end());
  }

  Address address(const Point &point) const {
    Point tuple(point.begin(), point.begin() + indices.rank() - 1);
    Address found(Point(point.begin(), point.begin() + shared));
    found.point.resize(shared + length);
    found.point.insert(found.point.end(), point.begin() + tuple.size(), point.end());
    tuple.emplace_back();
    for (std::size_t part = 0; part < length; ++part) {
      tuple.back() = static_cast<std::int64_t>(part);
      found.look_up(shared + part, element(indices, tuple), data.shape[shared + part]);
    }
    return found;
  }

  const Value &data, &indices;
  const std::size_t shared, length;
  Shape shape; ///< Of all that they select.
};

Value lower_gather_nd(const NodeContext &op) {
  const Tuples tuples(op);
  return op.builder.compute(
      tuples.data.type(), View::planar(tuples.shape),
      [&](const Point &point) { return tuples.address(point).read(tuples.data); });
}

/// Updates that differ only in `colliding` axes may have one address. If they are to be joined,
/// those axes run in order.
Value scatter(const NodeContext &op, const Shape &shape, const Order &colliding,
              const std::function<Address(const Point &)> &address_of) {
  const Value &data = op.input(0), &updates = op.typed(2, data.type());
  if (updates.shape != shape)
    refuse("its updates are [{}], and must be [{}]", fmt::join(updates.shape, ", "),
           fmt::join(shape, ", "));
  if (updates.count() == 0)
    return data;
  std::string reduction = op.text("reduction", "none");
  const bool joins = reduction != "none";
  const Point point = variables_for(shape);
  const Address address = address_of(point);
  // Exporters fill a constant mask in this way.
  if (op.has_only_constants() && !joins) {
    Loop fill = dense_loop(point, element(updates, point));
    fill.place = place_at(View::planar(data.shape), address.point);
    Tensor filled = op.builder.reserve(data.type(), data.shape);
    filled.bytes = op.constant(0)->bytes;
    fold_into(fill, filled);
    return Builder::constant(std::move(filled));
  }
  const Value result = Builder::fresh(data.type(), layout_like({data}, data.shape));
  op.builder.copy(data, result);

  Loop loop{{}, place_at(result, address.point), element(updates, point), address.is_valid, true};
  if (joins) {
    reduction[0] = static_cast<char>(std::toupper(reduction[0]));
    loop.value = call(reduction, {element(result, address.point), loop.value});
  }
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    if (shape[axis] > 1)
      (joins && std::ranges::count(colliding, axis) ? loop.sequence : loop.variables)
          .push_back(point[axis]);
  return op.builder.add(loop_call(loop, {}, {}), result);
}

Value lower_scatter_elements(const NodeContext &op) {
  const std::size_t axis = check_element_indices(op);
  return scatter(op, op.input(1).shape, {axis},
                 std::bind_front(element_address, std::cref(op), axis));
}

Value lower_scatter_nd(const NodeContext &op) {
  const Tuples tuples(op);
  return scatter(op, tuples.shape, planar_order(tuples.indices.rank() - 1),
                 std::bind_front(&Tuples::address, &tuples));
}

Value lower_one_hot(const NodeContext &op) {
  const Value &indices = op.input(0), &values = op.input(2);
  const std::int64_t depth = to_integer(op.spread(1, 1)[0]);
  const std::size_t axis = checked_axis(op.integer("axis", -1), indices.rank() + 1);
  if (values.shape != Shape{2})
    refuse("it needs two values, for off and on");
  Shape shape = indices.shape;
  shape.insert(shape.begin() + axis, depth);
  return op.builder.compute(values.type(), View::planar(shape), [&](Point point) {
    const Index own = point[axis];
    point.erase(point.begin() + axis);
    Address hot({0});
    hot.look_up(0, cast(Element::I64, element(indices, point)), depth);
    return where(both(hot.is_valid, call("Equal", {hot.point[0], own})), element(values, {1}),
                 element(values, {0}));
  });
}

constexpr Operator indexing_table[] = {
    {"Gather", 2, "axis", lower_gather},
    {"GatherElements", 2, "axis", lower_gather_elements},
    {"GatherND", 2, "batch_dims", lower_gather_nd},
    {"Scatter", 3, "axis", lower_scatter_elements},
    {"ScatterElements", 3, "axis reduction=none|add|mul|max|min", lower_scatter_elements},
    {"ScatterND", 3, "reduction=none|add|mul|max|min", lower_scatter_nd},
    {"OneHot", 3, "axis", lower_one_hot}};

} // namespace

std::span<const Operator> indexing_operators() { return indexing_table; }

} // namespace kernelbind::onnx
