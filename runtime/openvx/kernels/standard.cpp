// The standard functions as kernels: the framework's side of function.hpp.
#include "openvx/kernels/standard.hpp"

#include <algorithm>

namespace kernelbind::openvx {
namespace {

class NodeCall final : public Call {
public:
  explicit NodeCall(const Node &node, std::vector<Meta> *outputs = nullptr)
      : node_(node), outputs_(outputs) {}

  bool has(unsigned index) const override { return node_.arguments.at(index) != nullptr; }
  const Meta &meta(unsigned index) const override { return data(index).meta; }
  vx_border_t border() const override { return node_.border; }
  vx_enum color_space(unsigned index) const override { return data(index).color_space(); }
  vx_enum channel_range(unsigned index) const override { return data(index).range; }
  vx_rectangle_t valid_region(unsigned index) const override { return data(index).valid_region(); }
  ThresholdValues threshold(unsigned index) const override { return value<ThresholdValues>(index); }
  vx_uint32 convolution_scale(unsigned index) const override { return data(index).scale; }

  void read(unsigned index, void *bytes, size_t size) const override {
    if (const size_t held = data(index).views.at(0).block->size; held != size)
      refuse(VX_ERROR_INVALID_TYPE, "argument ", index, " has ", held, " bytes, but must have ",
             size);
    data(index).read(bytes);
  }

  bool is_pending(unsigned index) const override {
    const Graph &graph = *node_.original->graph;
    bool is_written = false;
    if (graph.is_verifying)
      for (const NodePointer &step : graph.steps)
        step->each_argument([&](size_t place, const Data &argument) {
          is_written |= &argument == &data(index) && step->writes(place);
        });
    return is_written;
  }

  Meta &output(unsigned index) override { return outputs_->at(index); }
  cl_command_queue queue() const override { return node_.context->queue.get(); }

  Plane plane(unsigned index, unsigned plane_index) override {
    const View &view = data(index).views.at(plane_index);
    const Sizes &steps = view.block->strides;
    return {view.block->on_device(
                view.of_block(node_.writes(index) ? Access::overwrite : Access::read)),
            static_cast<cl_uint>(view.offset()),
            static_cast<cl_uint>(steps.size() > 2 ? steps[2] : 0)};
  }

  std::span<const vx_size> strides(unsigned index) override {
    return std::span(data(index).views.at(0).block->strides).subspan(1);
  }

  cl_mem buffer(unsigned index) override { return plane(index, 0).buffer; }
  cl_mem item_count(unsigned index) override { return plane(index, 1).buffer; }

  cl_mem scratch(unsigned slot, size_t size) override {
    auto &buffers = node_.context->scratch;
    buffers.resize(std::max<size_t>(buffers.size(), slot + 1));
    if (!buffers[slot].first || buffers[slot].second < size)
      buffers[slot] = {new_buffer(queue(), size), size};
    return buffers[slot].first.get();
  }

private:
  const Data &data(unsigned index) const {
    if (!has(index))
      refuse(VX_ERROR_NOT_SUFFICIENT, "argument ", index, " is not set");
    return *node_.arguments[index];
  }

  const Node &node_;
  std::vector<Meta> *outputs_;
};

struct StandardKernel final : Kernel {
  StandardKernel(Context &owner, const Function &of)
      : Kernel(owner, of.id, of.name, of.parameters), function(of) {}

  void validate(Node &node, std::vector<Meta> &outputs) override {
    NodeCall call(node, &outputs);
    function.validate(call);
  }

  void run(Node &node) override {
    // A scalar may have been given a wrong value since the graph was verified.
    std::vector<Meta> outputs = metas_of(node);
    validate(node, outputs);
    node.each_argument([&](size_t index, const Data &argument) {
      if (outputs[index] != argument.meta)
        refuse(VX_ERROR_INVALID_PARAMETERS, "argument ", index,
               " does not suit the values that the scalars now have");
    });
    NodeCall call(node);
    function.enqueue(call);
  }

  void set_valid_regions(Node &node) override {
    vx_rectangle_t region{0, 0, UINT32_MAX, UINT32_MAX};
    node.each_argument([&](size_t index, const Data &argument) {
      if (argument.type != VX_TYPE_IMAGE || node.writes(index))
        return;
      const vx_rectangle_t valid = argument.valid_region();
      region = {std::max(region.start_x, valid.start_x), std::max(region.start_y, valid.start_y),
                std::min(region.end_x, valid.end_x), std::min(region.end_y, valid.end_y)};
    });
    if (function.valid_region)
      region = function.valid_region(NodeCall(node), region);
    node.each_argument([&](size_t index, Data &argument) {
      if (argument.type == VX_TYPE_IMAGE && node.writes(index))
        argument.set_valid_region(region);
    });
  }

  const Function &function;
};

NodePointer add_standard_node(Graph &graph, vx_enum id, std::initializer_list<Argument> arguments) {
  Context &context = *graph.context;
  Kernel &kernel = kernel_with_id(context, id);
  std::vector<DataPointer> objects;
  for (const Argument &argument : arguments) {
    try {
      objects.push_back(argument.value    ? make_scalar(context, argument.type, argument.value)
                        : argument.object ? shared(find_data(context, argument.object))
                                          : nullptr);
    } catch (const Refusal &refusal) {
      refuse(refusal.status, "node ", graph.nodes_made, " (", kernel.full_name, "): argument ",
             objects.size(), ": ", refusal.what());
    }
  }
  return graph.add_node(kernel, objects);
}

} // namespace

Kernel &kernel_of(Context &context, Context::ListedKernel &listed) {
  if (!listed.kernel)
    listed.kernel = std::make_shared<StandardKernel>(context, *listed.function);
  return static_cast<Kernel &>(*listed.kernel);
}

Kernel &kernel_with_id(Context &context, vx_enum id) {
  const auto listed = std::ranges::find(context.kernels, id, &Context::ListedKernel::id);
  if (listed == context.kernels.end())
    refuse(VX_ERROR_INVALID_PARAMETERS, "the context has no kernel with the number ", id);
  return kernel_of(context, *listed);
}

vx_node make_node(vx_graph graph, vx_enum id, std::initializer_list<Argument> arguments) noexcept {
  return produce<vx_node>("making a node", graph,
                          [&](Graph &found) { return add_standard_node(found, id, arguments); });
}

vx_status run_now(vx_context context, vx_enum id,
                  std::initializer_list<Argument> arguments) noexcept {
  return guarded("an immediate function", context, [&](Context &found) {
    const auto graph = std::make_shared<Graph>(found);
    const NodePointer node = add_standard_node(*graph, id, arguments);
    node->border = found.immediate_border;
    try {
      graph->verify();
    } catch (const Refusal &refusal) {
      if (refusal.status != VX_ERROR_NOT_SUPPORTED ||
          found.border_policy == VX_BORDER_POLICY_RETURN_ERROR)
        throw;
      node->border.mode = VX_BORDER_UNDEFINED;
    }
    graph->start();
    graph->finish();
  });
}

} // namespace kernelbind::openvx
