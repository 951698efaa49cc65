// The passes that turn a call for each node into few calls that each do much. optimise() gives
// their order.
#pragma once

#include "onnx/calls/builder.hpp"
#include "onnx/kernels/schedule.hpp"
#include "onnx/passes/graph.hpp"

namespace kernelbind::onnx {

/// What a GPU may round the operands of a float model's convolutions and products to.
enum class Precision { F32, TF32, F16 };

/// The devices that a plan is for.
struct Target {
  Style style = Style::Cpu;
  bool channels_last = false;
  Precision precision = Precision::F32;
  bool has_plain_convolutions = false; ///< They have no bias, residual or activation.
  /// For a tight budget: nothing is fused that would need more memory at once.
  bool saves_memory = false;

  /// The type in which the heavy built-ins take a tensor.
  Element heavy_type(Element type) const;
  /// Whether that type is coarser than the model's.
  bool rounds(Element type) const { return size_of(heavy_type(type)) < size_of(type); }
};

/// The builder's calls, fused. Loops stay loops.
std::vector<Call> optimise(Builder &builder, const Target &target);

/// Folds the scales, biases, residuals and activations after each convolution into it.
void fuse_epilogues(CallGraph &graph, Builder &builder, const Target &target);
/// Folds a factor for each channel of each image into the 1 x 1 convolution after it.
void fuse_input_scales(CallGraph &graph);
/// Splits each planar convolution into a plain one and its bias.
void unfuse_convolutions(CallGraph &graph);
/// Makes one call of the fully connected layers that share an input, such as attention's three.
void merge_projections(CallGraph &graph, Builder &builder);
/// Has built-ins that take strides read what a copy would have read.
void read_through_copies(CallGraph &graph);
/// Makes one call of a product, its softmax and the product after it.
void fuse_attention(CallGraph &graph);
/// Computes a loop's values inside the loops that read them, where that adds little work.
void inline_loops(CallGraph &graph, const Target &target);
/// Looks up a costly function of one byte, such as a quantised SiLU, in a table of its 256 values.
void tabulate_bytes(CallGraph &graph, Builder &builder);
/// Has a tensor that is copied whole, as into a concatenation, written to that place at once.
void write_in_place(CallGraph &graph, const Target &target);
/// Lays out a small tensor as the much larger loop that reads it would have it.
void follow_readers_layouts(CallGraph &graph);
/// Chooses which tensors are halves on the device, and converts those that must be both.
void choose_types(CallGraph &graph, const Target &target);
/// Cuts the reductions that would leave most of the device idle into two kernels.
void split_reductions(CallGraph &graph, Style style);

} // namespace kernelbind::onnx
