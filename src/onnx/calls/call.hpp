// The steps of a plan, on tensors that have no buffers yet.
#pragma once

#include "onnx/calls/view.hpp"
#include "onnx/loops/loop.hpp"

#include <variant>

namespace kernelbind::onnx {

struct Value : View {
  StoragePtr storage;

  Element type() const { return storage->type; }
  bool is_constant() const { return storage->constant != nullptr; }
  Value seen_as(View view) const { return {std::move(view), storage}; }
};

/// Where a view has the element at a point. It is broadcast to the point's axes.
Index place_at(const View &view, const Point &point);
inline Expr element(const Value &value, const Point &point) {
  return load(value.storage, place_at(value, point));
}

/// By the names of the entry's parameters. A null storage is a null buffer.
using Arguments = std::map<std::string, std::variant<std::int64_t, float, StoragePtr>>;

/// The nodes that a step does the work of.
struct Origin {
  std::string node;                    ///< The first, with its operator.
  std::vector<std::string> operations; ///< Of that node and those that were fused after it.

  /// Of this step, followed by the work of `next`.
  Origin then(const Origin &next) const;
  /// Of a copy that this step needs.
  Origin copy() const { return {"copy for " + node, {"copy"}}; }
  std::string label() const;
};

/// A call of a built-in, or a loop. A loop ends as a call of a generated kernel.
struct Call {
  std::string entry;
  Arguments arguments; ///< All but the one that is written.
  std::vector<std::size_t> range = {};
  std::vector<std::string> in_place = {}; ///< Arguments whose buffer the output may take over.
  StoragePtr output = {};
  Origin origin = {};
  std::optional<Loop> loop = {};
  /// The loop is a softmax over rows of this length in its one input, which is laid out as it is.
  std::int64_t softmax_length = 0;
  /// Its parameters are the arguments, in the order of their names, and then the output.
  std::string kernel = {};

  bool has(const std::string &name) const { return arguments.contains(name); }
  std::int64_t integer(const std::string &name) const {
    return std::get<std::int64_t>(arguments.at(name));
  }
  float real(const std::string &name) const { return std::get<float>(arguments.at(name)); }
  const StoragePtr &buffer(const std::string &name) const {
    return std::get<StoragePtr>(arguments.at(name));
  }
  /// It writes a constant, its one argument, to a slot.
  bool is_load() const { return entry.empty() && kernel.empty() && !loop; }
};

Call loop_call(const Loop &loop, const StoragePtr &output, const Origin &origin);

/// The buffers that a call reads. A built-in may be given one twice.
std::vector<StoragePtr> inputs_of(const Call &call);

/// Drops the calls that no output depends on.
std::vector<Call> needed_calls(std::vector<Call> calls);

// Each f32 entry that has the argument allow_tf32 also has an f16 twin.
inline constexpr std::string_view pitched_convolution = "kernelbind.dnn.conv2d.pitched.nhwc.f32";
inline constexpr std::string_view strided_product = "kernelbind.dnn.matmul.strided.f32";
inline constexpr std::string_view attention_entry = "kernelbind.dnn.attention.f32";
inline constexpr std::string_view quantized_layer = "kernelbind.dnn.conv2d.pitched.nhwc.i8";
inline constexpr std::string_view integer_sums = "kernelbind.dnn.conv2d.pitched.nhwc.i8.i32";
inline constexpr std::string_view fused_planar = "kernelbind.dnn.conv2d.fused.nchw.f32";
inline constexpr std::string_view plain_convolution = "pocl.dnn.conv2d.nchw.f32";

/// The pixels of all the images that a convolution writes.
std::int64_t output_pixels(const Call &call);

} // namespace kernelbind::onnx
