// Making and changing graphs, and their attributes and parameters.
#include "openvx/graph/graph.hpp"

#include <algorithm>

namespace kernelbind::openvx {
namespace {

const std::shared_ptr<ParameterObject> &graph_parameter(const Graph &graph, size_t index) {
  if (index >= graph.parameters.size())
    refuse(VX_ERROR_INVALID_PARAMETERS, "the graph has only ", graph.parameters.size(),
           " parameters");
  return graph.parameters[index];
}

/// What takes the place of `data`, if it is in the delay, when that ages. Otherwise null.
DataPointer successor(const Data &delay, const DataPointer &data) {
  const DataPointer holder = data->holder.lock();
  if (!holder)
    return nullptr;
  const auto index =
      static_cast<size_t>(std::ranges::find(holder->items, data) - holder->items.begin());
  if (holder.get() == &delay)
    return delay.items[(index + delay.items.size() - 1) % delay.items.size()];
  const DataPointer next = successor(delay, holder);
  return next ? next->items[index] : nullptr;
}

} // namespace

Graph::~Graph() {
  try {
    if (end)
      finish();
  } catch (...) {
    const Refusal refusal = current_refusal();
    context->log(handle, refusal.status, refusal.what());
  }
  drop_steps();
  for (const NodePointer &node : nodes) {
    node->graph = nullptr;
    if (node->references > 0) // The specification lets a program leave this to the graph.
      node->release();
  }
}

void Graph::check_idle() const {
  if (is_verifying || state == VX_GRAPH_STATE_RUNNING)
    refuse(VX_ERROR_GRAPH_SCHEDULED, is_verifying
                                         ? "the graph is being verified"
                                         : "the graph has been started, and not waited for");
}

void Graph::changed() {
  check_idle();
  state = VX_GRAPH_STATE_UNVERIFIED;
}

NodePointer Graph::add_node(Kernel &kernel, const std::vector<DataPointer> &arguments) {
  check_idle();
  if (!kernel.is_final)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the kernel ", kernel.full_name, " is not finalized");
  auto node = std::make_shared<Node>(*this, kernel, nodes_made);
  node->attempt([&] {
    for (size_t index = 0; index < arguments.size(); ++index)
      node->set_argument(index, arguments[index]);
  });
  changed();
  nodes.push_back(node);
  ++nodes_made;
  return node;
}

void age(Data &delay) {
  std::vector<NodePointer> nodes;
  for (const auto &[handle, object] : delay.context->objects)
    if (object->type == VX_TYPE_NODE)
      nodes.push_back(shared(static_cast<Node &>(*object)));
  for (const NodePointer &node : nodes)
    for (DataPointer &argument : node->arguments)
      if (DataPointer next = argument ? successor(delay, argument) : nullptr)
        argument = std::move(next);
  std::ranges::rotate(delay.items, delay.items.end() - 1);
}

} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_graph vxCreateGraph(vx_context context) {
  return produce<vx_graph>(__func__, context,
                           [](Context &found) { return std::make_shared<Graph>(found); });
}

vx_status vxQueryGraph(vx_graph graph, vx_enum attribute, void *value, vx_size size) {
  return guarded(__func__, graph, [&](Graph &found) {
    const Attribute asked(attribute, value, size);
    switch (attribute) {
    case VX_GRAPH_NUMNODES:
      return asked.give(static_cast<vx_uint32>(found.nodes.size()));
    case VX_GRAPH_NUMPARAMETERS:
      return asked.give(static_cast<vx_uint32>(found.parameters.size()));
    case VX_GRAPH_PERFORMANCE:
      return asked.give(found.performance);
    case VX_GRAPH_STATE:
      return asked.give(found.state);
    }
    asked.unknown();
  });
}

vx_status vxSetGraphAttribute(vx_graph graph, vx_enum attribute, const void *value, vx_size size) {
  return guarded(__func__, graph, [&](Graph &) { Attribute(attribute, value, size).unknown(); });
}

vx_status vxAddParameterToGraph(vx_graph graph, vx_parameter parameter) {
  return guarded(__func__, graph, [&](Graph &found) {
    ParameterObject &given = find(*found.context, parameter);
    if (!given.node || given.node->graph != &found)
      refuse(VX_ERROR_INVALID_PARAMETERS, "the parameter is not of a node of this graph");
    found.parameters.push_back(shared(given));
  });
}

vx_parameter vxGetGraphParameterByIndex(vx_graph graph, vx_uint32 index) {
  return produce<vx_parameter>(__func__, graph,
                               [&](Graph &found) { return graph_parameter(found, index); });
}

vx_status vxSetGraphParameterByIndex(vx_graph graph, vx_uint32 index, vx_reference argument) {
  return guarded(__func__, graph, [&](Graph &found) {
    const ParameterObject &parameter = *graph_parameter(found, index);
    parameter.node->set_argument(parameter.index, argument);
  });
}

vx_status vxAgeDelay(vx_delay delay) {
  return guarded(__func__, delay, [](Data &found) { age(found); });
}

vx_status vxRegisterAutoAging(vx_graph graph, vx_delay delay) {
  return guarded(__func__, graph, [&](Graph &found) {
    Data &given = find(*found.context, delay);
    if (std::ranges::count(found.delays, shared(given)) == 0)
      found.delays.push_back(shared(given));
  });
}
