#include "onnx/passes/passes.hpp"

namespace kernelbind::onnx {

Element Target::heavy_type(Element type) const {
  if (type != Element::F16 && type != Element::F32)
    return type;
  const bool has_halves =
      style == Style::Gpu && (type == Element::F16 || precision == Precision::F16);
  return has_halves ? Element::F16 : Element::F32;
}

std::vector<Call> optimise(Builder &builder, const Target &target) {
  // These look for the loops of single nodes, so they come before any inlining.
  CallGraph nodes(std::move(builder.calls));
  fuse_epilogues(nodes, builder, target);
  fuse_input_scales(nodes);
  if (target.has_plain_convolutions)
    unfuse_convolutions(nodes);
  if (!target.saves_memory)
    merge_projections(nodes, builder);
  read_through_copies(nodes);
  fuse_attention(nodes);

  // A new graph has no dead calls, which would count as readers.
  CallGraph graph(nodes.calls());
  inline_loops(graph, target);
  if (!target.saves_memory)
    tabulate_bytes(graph, builder);
  write_in_place(graph, target);
  follow_readers_layouts(graph);
  choose_types(graph, target);
  split_reductions(graph, target.style);
  return graph.calls();
}

} // namespace kernelbind::onnx
