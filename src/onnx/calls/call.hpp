// Calls of built-ins on tensors that have no buffers yet.
#pragma once

#include "onnx/calls/view.hpp"

#include <map>
#include <variant>

namespace kernelbind::onnx {

/// The elements behind any number of views.
struct Storage {
  Element type = Element::F32;
  std::int64_t count = 0;
  TensorPtr constant = {};
  std::optional<std::size_t> parameter = {};
  /// An input's value in a check, for an operator that needs a constant.
  TensorPtr given = {};
  /// The last call that writes it.
  std::optional<std::size_t> writer = {};

  std::uint64_t bytes() const { return count * size_of(type); }
};

using StoragePtr = std::shared_ptr<Storage>;

struct Value : View {
  StoragePtr storage;
  /// Nothing else reads the storage, so the call that writes it may be changed.
  bool is_exclusive = false;

  Element type() const { return storage->type; }
  bool is_constant() const { return storage->constant != nullptr; }
  Value seen_as(View view) const { return {std::move(view), storage, is_exclusive}; }
};

/// By the names of the entry's parameters. A null storage is a null buffer.
using Arguments = std::map<std::string, std::variant<std::int64_t, float, StoragePtr>>;

struct Call {
  std::string entry;
  Arguments arguments; ///< All but the one that is written.
  std::vector<std::size_t> range = {};
  std::string in_place = {}; ///< An argument whose buffer the output may take over.
  StoragePtr output = {};
  std::string label = {};

  std::int64_t integer(const std::string &name) const {
    return std::get<std::int64_t>(arguments.at(name));
  }
  const StoragePtr &buffer(const std::string &name) const {
    return std::get<StoragePtr>(arguments.at(name));
  }
};

/// The buffers that a call reads.
std::vector<StoragePtr> inputs_of(const Call &call);

/// As the registry numbers them.
enum class Arithmetic { Add, Subtract, Multiply, Divide };
enum class ActivationKind { None, Relu, LeakyRelu, Clip, Sigmoid, HardSigmoid, HardSwish };

struct Activation {
  ActivationKind kind = ActivationKind::None;
  float a = 0, b = 0;

  void put_in(Arguments &arguments) const;
};

inline constexpr std::string_view fused_planar = "kernelbind.dnn.conv2d.fused.nchw.f32";
inline constexpr std::string_view fused_channels_last = "kernelbind.dnn.conv2d.fused.nhwc.f32";
inline constexpr std::string_view plain_convolution = "pocl.dnn.conv2d.nchw.f32";

Call copy_call(const Value &from, const Value &to);

/// The operands have the shape of `result`, which is dense.
Call combine_call(Arithmetic operation, const Value &left, const Value &right, const Value &result);

/// The same calls, with each fused convolution as a plain one and what follows it.
std::vector<Call> unfuse(const std::vector<Call> &calls);

} // namespace kernelbind::onnx
