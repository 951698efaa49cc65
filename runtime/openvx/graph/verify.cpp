// Verification: a graph's steps, their order, and the memory of its virtual objects.
#include "openvx/graph/graph.hpp"

#include <algorithm>
#include <queue>

namespace kernelbind::openvx {
namespace {

/// Memory that a step uses. An object that has none yet stands for itself.
struct Use {
  size_t step, argument;
  const Data *object;
  const View *view;

  /// Only uses with equal keys can overlap.
  const void *key() const {
    if (!view)
      return object;
    return view->block->handle() ? view->block->handle() : view->block.get();
  }
  bool overlaps(const Use &other) const { return !view || view->overlaps(*other.view); }
};

std::vector<Use> uses_of(const std::vector<NodePointer> &steps) {
  std::vector<Use> uses;
  for (size_t step = 0; step < steps.size(); ++step)
    steps[step]->each_argument([&](size_t index, Data &argument) {
      argument.each_leaf([&](const Data &leaf) {
        if (leaf.views.empty())
          uses.push_back({step, index, &leaf, nullptr});
        for (const View &view : leaf.views)
          uses.push_back({step, index, &leaf, &view});
      });
    });
  return uses;
}

[[noreturn]] void refuse_node(const Node &node, vx_status status, const auto &...parts) {
  throw RefusalOf(node.original->handle, {status, concat(node.describe(), ": ", parts...)});
}

/// Each object on the host's memory has its own copy on the device, which misses another's writes.
void check_host_aliases(const std::vector<NodePointer> &steps, std::vector<Use> uses) {
  std::erase_if(uses, [](const Use &use) {
    return !use.view || use.view->block->home != Block::Home::host_handle;
  });
  for (const Use &writer : uses) {
    if (!steps[writer.step]->writes(writer.argument))
      continue;
    for (const Use &use : uses)
      if (use.view->block != writer.view->block &&
          use.view->block->shares_host_bytes(*writer.view->block))
        refuse_node(*steps[use.step], VX_ERROR_INVALID_GRAPH, "argument ", use.argument,
                    " is on host memory that ", steps[writer.step]->describe(),
                    " writes through another object: use one object, or regions of it");
  }
}

/// For each step, those that write what it reads.
std::vector<std::vector<size_t>> find_sources(const std::vector<NodePointer> &steps) {
  const std::vector<Use> uses = uses_of(steps);
  std::map<const void *, std::vector<Use>> writers;
  for (const Use &use : uses) {
    if (!steps[use.step]->writes(use.argument))
      continue;
    for (const Use &earlier : writers[use.key()])
      if (use.overlaps(earlier))
        refuse_node(*steps[use.step], VX_ERROR_MULTIPLE_WRITERS, "argument ", use.argument,
                    " is also written by ", steps[earlier.step]->describe());
    writers[use.key()].push_back(use);
  }
  check_host_aliases(steps, uses);
  std::vector<std::vector<size_t>> sources(steps.size());
  for (const Use &use : uses) {
    if (steps[use.step]->writes(use.argument))
      continue;
    const size_t before = sources[use.step].size();
    for (const Use &writer : writers[use.key()])
      if (use.overlaps(writer))
        sources[use.step].push_back(writer.step);
    if (use.object->scope && sources[use.step].size() == before)
      refuse_node(*steps[use.step], VX_ERROR_INVALID_GRAPH, "argument ", use.argument,
                  " is virtual, and no node writes it");
  }
  return sources;
}

void add_steps(Graph &graph, const NodePointer &node) {
  for (size_t index = 0; index < node->arguments.size(); ++index)
    if (!node->arguments[index] &&
        node->kernel->parameters[index].state == VX_PARAMETER_STATE_REQUIRED)
      refuse(VX_ERROR_NOT_SUFFICIENT, "argument ", index, " is not set");
  graph.steps.push_back(node);
  const size_t count = count_replicas(*node, node->replicated);
  for (size_t item = 1; item < count; ++item) {
    const auto replica = std::make_shared<Node>(graph, *node->kernel, node->number);
    replica->graph = nullptr;
    replica->original = node.get();
    replica->border = node->border;
    node->each_argument([&](size_t index, Data &argument) {
      replica->arguments[index] =
          node->replicated[index] ? argument.holder.lock()->items[item] : shared(argument);
    });
    graph.steps.push_back(replica);
  }
}

void validate_step(Node &node) {
  std::vector<Meta> outputs = metas_of(node);
  node.kernel->validate(node, outputs);
  node.each_argument([&](size_t index, Data &argument) {
    try {
      if (node.writes(index))
        argument.settle(outputs[index]);
    } catch (const Refusal &refusal) {
      refuse(refusal.status, "argument ", index, ": ", refusal.what());
    }
  });
  node.update_valid_regions();
}

} // namespace

std::vector<Meta> metas_of(const Node &node) {
  std::vector<Meta> metas(node.arguments.size());
  node.each_argument([&](size_t index, const Data &argument) { metas[index] = argument.meta; });
  return metas;
}

size_t count_replicas(const Node &node, const std::vector<vx_bool> &replicated) {
  size_t count = 0;
  for (size_t index = 0; index < replicated.size(); ++index) {
    if (!replicated[index])
      continue;
    const DataPointer &argument = node.arguments[index];
    const DataPointer holder = argument ? argument->holder.lock() : nullptr;
    if (!holder || holder->type == VX_TYPE_DELAY || holder->items[0] != argument)
      refuse(VX_ERROR_NOT_COMPATIBLE, "argument ", index,
             " is not the first item of a pyramid or an object array");
    if (count > 0 && holder->items.size() != count)
      refuse(VX_FAILURE, "argument ", index, " is one of ", holder->items.size(),
             " items, but an earlier one is one of ", count);
    count = holder->items.size();
  }
  return count;
}

// Of the steps that are ready, the one that was made first goes first.
void Graph::order_steps() {
  const std::vector<std::vector<size_t>> sources = find_sources(steps);
  std::vector<std::vector<size_t>> readers(steps.size());
  std::vector<size_t> awaited;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (size_t step = 0; step < steps.size(); ++step) {
    for (const size_t source : sources[step])
      readers[source].push_back(step);
    awaited.push_back(sources[step].size());
    if (sources[step].empty())
      ready.push(step);
  }
  std::vector<NodePointer> ordered;
  while (!ready.empty()) {
    const size_t step = ready.top();
    ready.pop();
    ordered.push_back(steps[step]);
    steps[step]->original->last_step = steps[step].get();
    for (const size_t reader : readers[step])
      if (--awaited[reader] == 0)
        ready.push(reader);
  }
  if (ordered.size() < steps.size()) {
    // A step that is left may only follow a cycle. Going back far enough ends within one.
    const auto is_left = [&](size_t step) { return awaited[step] > 0; };
    size_t step = 0;
    while (!is_left(step))
      ++step;
    for (size_t moves = 0; moves < steps.size(); ++moves)
      step = *std::ranges::find_if(sources[step], is_left);
    refuse_node(*steps[step], VX_ERROR_INVALID_GRAPH,
                "it is in a cycle, so it needs its own output");
  }
  steps = std::move(ordered);
  handle_swaps = context->handle_swaps;
}

void Graph::share_memory() {
  struct Life {
    Block *block;
    size_t first, last, buffer = 0;
  };
  std::vector<Life> lives;
  std::map<const Block *, size_t> places;
  for (const Use &use : uses_of(steps)) {
    if (!use.object->scope || !use.view || use.view->block->home != Block::Home::device)
      continue;
    const auto [place, is_new] = places.emplace(use.view->block.get(), lives.size());
    if (is_new)
      lives.push_back({use.view->block.get(), use.step, use.step});
    lives[place->second].last = use.step;
  }

  Sizes sizes;
  std::multimap<size_t, size_t> unused, used; // Buffers by their size, and by their last step.
  for (Life &life : lives) {
    for (; !used.empty() && used.begin()->first < life.first; used.erase(used.begin()))
      unused.emplace(sizes[used.begin()->second], used.begin()->second);
    if (unused.empty()) {
      unused.emplace(0, sizes.size());
      sizes.push_back(0);
    }
    // The smallest that is large enough, or else the largest, which grows.
    const auto chosen = unused.lower_bound(std::min(life.block->size, unused.rbegin()->first));
    life.buffer = chosen->second;
    unused.erase(chosen);
    used.emplace(life.last, life.buffer);
    sizes[life.buffer] = std::max(sizes[life.buffer], life.block->size);
  }

  buffers.resize(sizes.size());
  for (size_t index = 0; index < sizes.size(); ++index)
    if (buffers[index].second != sizes[index])
      buffers[index] = {new_buffer(context->queue.get(), sizes[index]), sizes[index]};
  for (const Life &life : lives)
    life.block->share(buffers[life.buffer].first);
}

void Graph::drop_steps() noexcept {
  const bool was_verifying = std::exchange(is_verifying, true); // So no deinitializer edits it.
  for (const NodePointer &step : steps) {
    if (std::exchange(step->is_initialized, false))
      step->kernel->deinitialize(*step);
    step->original = step.get();
  }
  steps.clear();
  is_verifying = was_verifying;
}

void Graph::verify() {
  changed();
  drop_steps();
  if (nodes.empty())
    refuse(VX_ERROR_INVALID_GRAPH, "the graph has no nodes");
  is_verifying = true;
  try {
    for (const NodePointer &node : nodes) {
      node->each_argument([&](size_t index, Data &argument) {
        if (argument.scope && argument.scope != handle)
          refuse_node(*node, VX_ERROR_INVALID_SCOPE, "argument ", index,
                      " is a virtual object of another graph");
        argument.reopen();
      });
      node->attempt([&] { add_steps(*this, node); });
    }
    order_steps();
    for (const NodePointer &step : steps)
      step->attempt([&] { validate_step(*step); });
    share_memory();
    for (const NodePointer &step : steps) {
      step->attempt([&] { step->kernel->initialize(*step); });
      step->is_initialized = true;
    }
  } catch (...) {
    is_verifying = false;
    throw;
  }
  is_verifying = has_new_arguments = false;
  state = VX_GRAPH_STATE_VERIFIED;
}

} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_status vxVerifyGraph(vx_graph graph) {
  return guarded(__func__, graph, [](Graph &found) { found.verify(); });
}

vx_bool vxIsGraphVerified(vx_graph graph) {
  bool is_verified = false;
  guarded(__func__, graph,
          [&](Graph &found) { is_verified = found.state != VX_GRAPH_STATE_UNVERIFIED; });
  return is_verified;
}
