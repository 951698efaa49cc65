// Nodes, their arguments and their attributes.
#include "openvx/graph/graph.hpp"

#include <algorithm>

namespace kernelbind::openvx {
namespace {

void check_index(const Kernel &kernel, size_t index) {
  if (index >= kernel.parameters.size())
    refuse(VX_ERROR_INVALID_PARAMETERS, "there is no parameter ", index, ", as the kernel has ",
           kernel.parameters.size());
}

void query_node(const Node &node, const Attribute &asked) {
  switch (asked.id) {
  case VX_NODE_STATUS:
    return asked.give(node.status);
  case VX_NODE_PERFORMANCE:
    return asked.give(node.performance);
  case VX_NODE_BORDER:
    return asked.give(node.border);
  case VX_NODE_LOCAL_DATA_SIZE:
    return asked.give(node.local_size);
  case VX_NODE_LOCAL_DATA_PTR:
    return asked.give(node.local_data);
  case VX_NODE_PARAMETERS:
    return asked.give(static_cast<vx_uint32>(node.arguments.size()));
  case VX_NODE_IS_REPLICATED:
    return asked.give<vx_bool>(!node.original->replicated.empty());
  case VX_NODE_REPLICATE_FLAGS: {
    std::vector<vx_bool> flags = node.original->replicated;
    flags.resize(node.arguments.size());
    return asked.give_all(flags.data(), std::span(flags).size_bytes());
  }
  case VX_NODE_CL_COMMAND_QUEUE:
    return asked.give(node.context->queue.get());
  }
  asked.unknown();
}

void set_node_attribute(Node &node, const Attribute &given) {
  if (given.id == VX_NODE_BORDER) {
    const vx_border_t border = checked_border(given.take<vx_border_t>());
    node.graph_to_edit().changed();
    node.border = border;
    return;
  }
  if (given.id != VX_NODE_LOCAL_DATA_SIZE && given.id != VX_NODE_LOCAL_DATA_PTR)
    given.unknown();
  if (!node.may_set_local_data)
    refuse(VX_ERROR_NOT_SUPPORTED, "only the initializer and the deinitializer of a kernel with no "
                                   "VX_KERNEL_LOCAL_DATA_SIZE can set local data");
  if (given.id == VX_NODE_LOCAL_DATA_SIZE)
    node.local_size = given.take<vx_size>();
  else
    node.local_data = given.take<void *>();
}

void query_parameter(const ParameterObject &parameter, const Attribute &asked) {
  const Parameter &declared = parameter.kernel->parameters[parameter.index];
  switch (asked.id) {
  case VX_PARAMETER_INDEX:
    return asked.give(static_cast<vx_uint32>(parameter.index));
  case VX_PARAMETER_DIRECTION:
    return asked.give(declared.direction);
  case VX_PARAMETER_TYPE:
    return asked.give(declared.type);
  case VX_PARAMETER_STATE:
    return asked.give(declared.state);
  case VX_PARAMETER_REF: {
    asked.checked(sizeof(vx_reference));
    const DataPointer argument =
        parameter.node ? parameter.node->arguments[parameter.index] : nullptr;
    return asked.give(argument ? argument->hand_out() : nullptr);
  }
  }
  asked.unknown();
}

} // namespace

Node::Node(Graph &owner, Kernel &runs, size_t place)
    : Object(*owner.context, VX_TYPE_NODE), graph(&owner), kernel(shared(runs)), number(place),
      arguments(runs.parameters.size()), holders(arguments.size()) {}

std::string Node::describe() const {
  return concat("node ", original->name.empty() ? concat(number) : concat('"', original->name, '"'),
                " (", kernel->full_name, ')');
}

void Node::blame() const {
  const Refusal cause = current_refusal();
  throw RefusalOf(original->handle, {cause.status, concat(describe(), ": ", cause.what())});
}

Graph &Node::graph_to_edit() const {
  if (!graph)
    refuse(VX_ERROR_INVALID_NODE, "the node is no longer in a graph");
  graph->check_idle();
  return *graph;
}

void Node::set_argument(size_t index, DataPointer argument) {
  Graph &owner = graph_to_edit();
  check_index(*kernel, index);
  const Parameter &parameter = kernel->parameters[index];
  if (!argument && parameter.state == VX_PARAMETER_STATE_REQUIRED)
    refuse(VX_ERROR_INVALID_REFERENCE, "argument ", index, " is null, but is required");
  // A user kernel may give a scalar's type as that of its parameter.
  if (argument && parameter.type != VX_TYPE_REFERENCE && parameter.type != argument->type &&
      (argument->type != VX_TYPE_SCALAR || parameter.type != argument->meta.item_type))
    refuse(VX_ERROR_INVALID_TYPE, "argument ", index, " is ", type_name(argument->type),
           ", but must be ", type_name(parameter.type));
  if (argument && argument->is_constant && writes(index))
    refuse(VX_ERROR_INVALID_PARAMETERS, "argument ", index, " is an output, but can only be read");

  const DataPointer &old = arguments[index];
  if (old && argument && !old->scope && !argument->scope && old->meta == argument->meta &&
      old->type != VX_TYPE_OBJECT_ARRAY && replicated.empty())
    owner.has_new_arguments = true;
  else
    owner.changed();
  holders[index] = argument ? argument->holder.lock() : nullptr;
  arguments[index] = std::move(argument);
}

void Node::set_argument(size_t index, vx_reference argument) {
  attempt([&] { set_argument(index, argument ? shared(find_data(*context, argument)) : nullptr); });
}

ParameterObject::ParameterObject(Kernel &of, NodePointer in, size_t place)
    : Object(*of.context, VX_TYPE_PARAMETER), kernel(shared(of)), node(std::move(in)),
      index(place) {
  check_index(of, index);
}

void Node::update_valid_regions() {
  kernel->set_valid_regions(*this);
  each_argument([&](size_t index, Data &argument) {
    if (writes(index))
      argument.each_leaf([](const Data &leaf) {
        for (const std::weak_ptr<Data> &held : leaf.wholes)
          if (const DataPointer whole = held.lock()) // A region may be all of its image.
            whole->valid = whole->meta == leaf.meta ? leaf.valid : std::nullopt;
      });
  });
}

void Kernel::set_valid_regions(Node &node) {
  node.each_argument([&](size_t index, Data &argument) {
    if (node.writes(index))
      argument.each_leaf([](Data &leaf) { leaf.valid.reset(); });
  });
}

} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_node vxCreateGenericNode(vx_graph graph, vx_kernel kernel) {
  return produce<vx_node>(__func__, graph, [&](Graph &found) {
    return found.add_node(find(*found.context, kernel), {});
  });
}

vx_status vxRemoveNode(vx_node *node) {
  return guarded(__func__, node ? *node : nullptr, [&](Node &found) {
    if (found.graph) {
      found.graph->changed();
      found.graph->drop_steps();
      std::erase(std::exchange(found.graph, nullptr)->nodes, shared(found));
    }
    found.release();
    *node = nullptr;
  });
}

vx_status vxReplicateNode(vx_graph graph, vx_node node, vx_bool *replicated, vx_uint32 count) {
  return guarded(__func__, graph, [&](Graph &found) {
    Node &first = find(*found.context, node);
    first.attempt([&] {
      if (first.graph != &found)
        refuse(VX_FAILURE, "it is not in this graph");
      if (!replicated || count != first.arguments.size())
        refuse(VX_ERROR_INVALID_PARAMETERS, "it needs a flag for each of its ",
               first.arguments.size(), " parameters");
      std::vector<vx_bool> flags(replicated, replicated + count);
      count_replicas(first, flags);
      found.changed();
      first.replicated = std::move(flags);
    });
  });
}

vx_status vxSetNodeTarget(vx_node node, vx_enum target, const char *name) {
  return guarded(__func__, node, [&](Node &) { check_target(target, name); });
}

vx_status vxAssignNodeCallback(vx_node node, vx_nodecomplete_f callback) {
  return guarded(__func__, node, [&](Node &found) {
    if (found.callback && callback)
      refuse(VX_ERROR_NOT_SUPPORTED, found.describe(), " has a callback already");
    found.callback = callback;
  });
}

vx_nodecomplete_f vxRetrieveNodeCallback(vx_node node) {
  vx_nodecomplete_f callback = nullptr;
  guarded(__func__, node, [&](Node &found) { callback = found.callback; });
  return callback;
}

vx_status vxQueryNode(vx_node node, vx_enum attribute, void *value, vx_size size) {
  return guarded(__func__, node, [&](Node &found) { query_node(found, {attribute, value, size}); });
}

vx_status vxSetNodeAttribute(vx_node node, vx_enum attribute, const void *value, vx_size size) {
  return guarded(__func__, node,
                 [&](Node &found) { set_node_attribute(found, {attribute, value, size}); });
}

vx_parameter vxGetParameterByIndex(vx_node node, vx_uint32 index) {
  return produce<vx_parameter>(__func__, node, [&](Node &found) {
    return std::make_shared<ParameterObject>(*found.kernel, shared(found), index);
  });
}

vx_status vxSetParameterByIndex(vx_node node, vx_uint32 index, vx_reference argument) {
  return guarded(__func__, node, [&](Node &found) { found.set_argument(index, argument); });
}

vx_status vxSetParameterByReference(vx_parameter parameter, vx_reference argument) {
  return guarded(__func__, parameter, [&](ParameterObject &found) {
    if (!found.node)
      refuse(VX_ERROR_INVALID_PARAMETERS, "the parameter is a kernel's, not a node's");
    found.node->set_argument(found.index, argument);
  });
}

vx_status vxQueryParameter(vx_parameter parameter, vx_enum attribute, void *value, vx_size size) {
  return guarded(__func__, parameter,
                 [&](ParameterObject &found) { query_parameter(found, {attribute, value, size}); });
}
