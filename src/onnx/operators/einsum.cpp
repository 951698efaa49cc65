// Einsum, as diagonals, sums and matrix products, taken from left to right.
#include "onnx/operators/operators.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace kernelbind::onnx {
namespace {

/// A tensor with a different letter for each axis.
struct Labelled {
  Value value;
  std::string letters;

  bool has(char letter) const { return letters.find(letter) != std::string::npos; }
  std::int64_t size(char letter) const { return value.shape[letters.find(letter)]; }
  Value in_order_of(const std::string &wanted) const {
    Order axes;
    for (const char letter : wanted)
      axes.push_back(letters.find(letter));
    return value.seen_as(value.transposed(axes));
  }
};

/// The axes of an ellipsis get the lowest characters, counted from its end.
std::string ellipsis_letters(std::size_t count) {
  std::string letters;
  for (std::size_t left = count; left > 0; --left)
    letters += static_cast<char>(left);
  return letters;
}

std::string letters_of(llvm::StringRef term, std::size_t ellipsis_axes) {
  const auto [before, after] = term.split("...");
  if (!llvm::all_of(before, llvm::isAlpha) || !llvm::all_of(after, llvm::isAlpha))
    refuse("its equation has the term {}, which is not letters", quote(term));
  return before.str() + ellipsis_letters(term.contains("...") ? ellipsis_axes : 0) + after.str();
}

/// A letter that stands twice takes a diagonal.
Labelled labelled(const Value &input, llvm::StringRef term) {
  const std::size_t named = letters_of(term, 0).size();
  const std::string letters = letters_of(term, input.rank() - std::min(named, input.rank()));
  if (letters.size() != input.rank())
    refuse("its term {} does not fit an input of {} axes", quote(term), input.rank());
  Labelled made{input.seen_as({{}, {}, input.offset}), {}};
  for (std::size_t axis = 0; axis < letters.size(); ++axis) {
    if (!made.has(letters[axis])) {
      made.letters += letters[axis];
      made.value.shape.push_back(input.shape[axis]);
      made.value.strides.push_back(0);
    } else if (made.size(letters[axis]) != input.shape[axis]) {
      refuse("its term {} takes the diagonal of axes that differ in size", quote(term));
    }
    made.value.strides[made.letters.find(letters[axis])] += input.strides[axis];
  }
  return made;
}

std::string letters_where(const std::string &letters, const std::function<bool(char)> &is_wanted) {
  std::string selected;
  llvm::copy_if(letters, std::back_inserter(selected), is_wanted);
  return selected;
}

Labelled summed_except(Builder &builder, const Labelled &tensor, const std::string &needed) {
  const auto is_needed = [&](char letter) { return needed.find(letter) != std::string::npos; };
  const std::string kept = letters_where(tensor.letters, is_needed);
  if (kept == tensor.letters)
    return tensor;
  const Value input =
      tensor.in_order_of(kept + letters_where(tensor.letters, std::not_fn(is_needed)));
  const Shape shape(input.shape.begin(), input.shape.begin() + kept.size());
  return {builder.compute(input.type(), View::planar(shape),
                          [&](Point point) {
                            point.resize(input.rank());
                            return reduce_axes("Add", input, axes_from(kept.size(), input.rank()),
                                               point, std::bind_front(element, input));
                          }),
          kept};
}

/// Sums over the letters that both have, unless they are still needed.
Labelled contracted(Builder &builder, const Labelled &a, const Labelled &b,
                    const std::string &needed) {
  const auto is_needed = [&](char letter) { return needed.find(letter) != std::string::npos; };
  const std::string batch =
      letters_where(a.letters, [&](char each) { return b.has(each) && is_needed(each); });
  const std::string depth =
      letters_where(a.letters, [&](char each) { return b.has(each) && !is_needed(each); });
  const std::string rows = letters_where(a.letters, [&](char each) { return !b.has(each); });
  const std::string columns = letters_where(b.letters, [&](char each) { return !a.has(each); });
  const auto sizes = [&](const std::string &letters) {
    Shape shape;
    for (const char each : letters)
      shape.push_back(
          broadcast_shapes({a.has(each) ? a.size(each) : 1}, {b.has(each) ? b.size(each) : 1})[0]);
    return shape;
  };
  const auto matrices = [&](const Labelled &tensor, const std::string &down,
                            const std::string &across) {
    const Value ordered = tensor.in_order_of(batch + down + across);
    Shape shape = sizes(batch);
    shape.insert(shape.end(), {count_of(sizes(down)), count_of(sizes(across))});
    return builder.reshape(ordered.seen_as(ordered.broadcast(sizes(batch + down + across))), shape);
  };
  const Value left = matrices(a, rows, depth), right = matrices(b, depth, columns);
  const std::string letters = batch + rows + columns;
  return {builder.reshape(multiply(builder, left, right), sizes(letters)), letters};
}

Value lower_einsum(const NodeContext &op) {
  const std::string equation =
      letters_where(op.required<std::string>("equation"), [](char each) { return each != ' '; });
  const auto [terms, stated] = llvm::StringRef(equation).split("->");
  constexpr std::size_t most_terms = 64;
  if (terms.count(',') + 1 != op.inputs.size() || op.inputs.size() > most_terms)
    refuse("its equation must have a term for each of its inputs, and at most {}", most_terms);
  std::vector<Labelled> inputs;
  std::string all;
  for (const llvm::StringRef term : llvm::split(terms, ',')) {
    inputs.push_back(labelled(op.input(inputs.size(), {op.input(0).type()}), term));
    all += inputs.back().letters;
  }
  std::size_t ellipsis_axes = 0;
  for (const char each : letters_where(all, std::not_fn(llvm::isAlpha)))
    ellipsis_axes = std::max<std::size_t>(ellipsis_axes, each);
  std::string once =
      letters_where(all, [&](char each) { return llvm::isAlpha(each) && terms.count(each) == 1; });
  std::ranges::sort(once);
  const std::string output =
      letters_of(terms.size() == equation.size() ? "..." + once : stated.str(), ellipsis_axes);
  for (const char each : output)
    if (llvm::count(output, each) != 1 || llvm::count(all, each) == 0)
      refuse("its output {} repeats a letter, or has one that no input has", quote(stated));

  Labelled result = inputs[0];
  for (std::size_t index = 1; index < inputs.size(); ++index) {
    std::string needed = output;
    for (const Labelled &later : llvm::drop_begin(inputs, index + 1))
      needed += later.letters;
    const Labelled left = summed_except(op.builder, result, needed + inputs[index].letters);
    result = contracted(op.builder, left,
                        summed_except(op.builder, inputs[index], needed + left.letters), needed);
  }
  return summed_except(op.builder, result, output).in_order_of(output);
}

constexpr Operator einsum_table[] = {{"Einsum", any_inputs, "equation", lower_einsum}};

} // namespace

std::span<const Operator> einsum_operators() { return einsum_table; }

} // namespace kernelbind::onnx
