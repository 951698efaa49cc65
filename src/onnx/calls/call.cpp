#include "onnx/calls/call.hpp"

#include <utility>

namespace kernelbind::onnx {
namespace {

constexpr std::size_t walked_axes = 6;

void put_axes(Arguments &arguments, std::string_view name, Shape values, std::int64_t unused) {
  if (values.size() > walked_axes)
    refuse("it has to walk {} axes apart, and the limit is {}", values.size(), walked_axes);
  values.resize(walked_axes, unused);
  for (std::size_t axis = 0; axis < walked_axes; ++axis)
    arguments[fmt::format("{}{}", name, axis)] = values[axis];
}

void put_view(Arguments &arguments, const std::string &name, const View &view) {
  put_axes(arguments, "size", view.shape, 1);
  put_axes(arguments, name + "_stride", view.strides, 0);
  arguments[name + "_offset"] = view.offset;
}

View in_bytes(View view, std::int64_t size) {
  for (std::int64_t &stride : view.strides)
    stride *= size;
  view.offset *= size;
  view.shape.push_back(size);
  view.strides.push_back(1);
  return view;
}

void append_unfused(const Call &fused, std::vector<Call> &calls) {
  const std::int64_t images = fused.integer("input_n"), filters = fused.integer("filt_k");
  const Shape shape{images, filters, fused.output->count / images / filters};
  const auto whole = [&](StoragePtr storage) {
    return Value{View::planar(shape), std::move(storage)};
  };
  const auto fresh = [&] {
    return whole(std::make_shared<Storage>(Storage{Element::F32, fused.output->count}));
  };
  const auto add = [&](const Value &left, const Value &right, const Value &result) {
    calls.push_back(combine_call(Arithmetic::Add, left, right, result));
    calls.back().label = fused.label;
    return result;
  };

  Value sum = fresh();
  Call &plain = calls.emplace_back(
      Call{std::string(plain_convolution), fused.arguments, {}, {}, sum.storage, fused.label});
  for (const char *name : {"bias", "residual", "padding_bottom", "padding_right", "add_residual",
                           "activation", "activation_a", "activation_b"})
    plain.arguments.erase(name);
  plain.arguments.insert({{"alpha", 1.0F}, {"beta", 0.0F}});

  if (fused.integer("add_residual"))
    sum = add(sum, whole(fused.buffer("residual")), fresh());
  add(sum, {View::planar({filters, 1}).broadcast(shape), fused.buffer("bias")},
      whole(fused.output));
  for (const char *name : {"activation", "activation_a", "activation_b"})
    calls.back().arguments[name] = fused.arguments.at(name);
}

} // namespace

void Activation::put_in(Arguments &arguments) const {
  arguments["activation"] = static_cast<std::int64_t>(kind);
  arguments["activation_a"] = a;
  arguments["activation_b"] = b;
}

std::vector<StoragePtr> inputs_of(const Call &call) {
  std::vector<StoragePtr> inputs;
  for (const auto &[name, argument] : call.arguments)
    if (const auto *storage = std::get_if<StoragePtr>(&argument); storage && *storage)
      inputs.push_back(*storage);
  return inputs;
}

Call copy_call(const Value &from, const Value &to) {
  const bool is_float = from.type() == Element::F32;
  const std::int64_t size = is_float ? 1 : size_of(from.type());
  Order order = to.order();
  order.push_back(to.rank());
  const std::vector<View> views = merge_axes({in_bytes(from, size), in_bytes(to, size)}, order);
  Call call{is_float ? "kernelbind.tensor.copy.f32" : "kernelbind.tensor.copy.i8",
            {{"input", from.storage}}};
  put_view(call.arguments, "input", views[0]);
  put_view(call.arguments, "output", views[1]);
  call.output = to.storage;
  return call;
}

Call combine_call(Arithmetic operation, const Value &left, const Value &right,
                  const Value &result) {
  const std::vector<View> views = merge_axes({left, right, result}, result.order());
  Call call{"kernelbind.tensor.combine.f32",
            {{"input1", left.storage},
             {"input2", right.storage},
             {"operation", static_cast<std::int64_t>(operation)}}};
  put_view(call.arguments, "input1", views[0]);
  put_view(call.arguments, "input2", views[1]);
  Activation().put_in(call.arguments);
  call.output = result.storage;
  return call;
}

std::vector<Call> unfuse(const std::vector<Call> &calls) {
  std::vector<Call> unfused;
  for (const Call &call : calls)
    if (call.entry == fused_planar && call.integer("padding_h") == call.integer("padding_bottom") &&
        call.integer("padding_w") == call.integer("padding_right"))
      append_unfused(call, unfused);
    else
      unfused.push_back(call);
  return unfused;
}

} // namespace kernelbind::onnx
