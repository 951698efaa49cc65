// Running a graph: its steps go to the context's queue, one after another.
#include "openvx/graph/graph.hpp"

#include <algorithm>
#include <chrono>

namespace kernelbind::openvx {
namespace {

vx_uint64 nanoseconds_now() {
  return static_cast<vx_uint64>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

void record_time(vx_perf_t &times, vx_uint64 begin) {
  times.beg = begin;
  times.end = nanoseconds_now();
  times.tmp = times.end - begin;
  times.sum += times.tmp;
  times.avg = times.sum / ++times.num;
  times.min = times.num == 1 ? times.tmp : std::min(times.min, times.tmp);
  times.max = std::max(times.max, times.tmp);
}

/// Adds the blocks of `argument` that are in the program's memory.
void add_host_blocks(Data &argument, std::vector<std::shared_ptr<Block>> &blocks) {
  argument.each_leaf([&](const Data &leaf) {
    if (leaf.handle_type == VX_MEMORY_TYPE_HOST)
      for (const View &view : leaf.views)
        blocks.push_back(view.block);
  });
}

void run_step(Node &step) {
  Context &context = *step.context;
  const Node &node = *step.original;
  const vx_nodecomplete_f callback = node.last_step == &step ? node.callback : nullptr;
  const bool measures = context.measures;
  const vx_uint64 begin = measures ? nanoseconds_now() : 0;
  std::vector<std::shared_ptr<Block>> unwritten; // If it fails, their buffers may hold anything.
  step.each_argument([&](size_t index, Data &argument) {
    if (step.writes(index))
      add_host_blocks(argument, unwritten);
  });
  std::erase_if(unwritten, [](const auto &block) { return !block->is_handle_current(); });
  try {
    step.update_valid_regions();
    step.kernel->run(step);
    if (measures || callback) {
      const Unlocked unlocked(context);
      check(kb_finish(context.queue.get()));
    }
    step.status = VX_SUCCESS;
  } catch (...) {
    for (const auto &block : unwritten)
      block->revert_to_handle();
    step.original->status = current_refusal().status;
    throw;
  }
  if (measures)
    record_time(step.performance, begin);
  if (callback && call_user(context, [&] {
                    return callback(reinterpret_cast<vx_node>(node.handle));
                  }) == VX_ACTION_ABANDON)
    refuse(VX_ERROR_GRAPH_ABANDONED, "its callback abandoned the graph");
}

} // namespace

void Graph::start() {
  check_idle();
  if (state == VX_GRAPH_STATE_UNVERIFIED) {
    verify();
  } else if (has_new_arguments || handle_swaps != context->handle_swaps) {
    has_new_arguments = true; // Until both have succeeded.
    order_steps();
    share_memory();
    has_new_arguments = false;
  }
  host_blocks.clear();
  for (const NodePointer &step : steps)
    step->each_argument([&](size_t, Data &argument) { add_host_blocks(argument, host_blocks); });
  for (const auto &block : host_blocks)
    block->reread_handle();
  if (context->measures)
    performance.beg = nanoseconds_now();
  state = VX_GRAPH_STATE_RUNNING;
  try {
    for (const NodePointer &step : steps)
      step->attempt([&] { run_step(*step); });
    for (const DataPointer &delay : delays)
      age(*delay);
  } catch (...) {
    stopped_by = std::current_exception();
  }
  state = VX_GRAPH_STATE_ABANDONED; // Until there is something to wait for.
  check(clEnqueueMarkerWithWaitList(context->queue.get(), 0, nullptr, end.out()),
        "clEnqueueMarkerWithWaitList");
  state = VX_GRAPH_STATE_RUNNING;
}

void Graph::finish() {
  const Ref<cl_event> awaited = std::move(end);
  if (!awaited)
    refuse(VX_FAILURE, "the graph has not been scheduled");
  const std::exception_ptr stop = std::exchange(stopped_by, nullptr);
  cl_int status = CL_SUCCESS;
  {
    const Unlocked unlocked(*context);
    cl_event event = awaited.get();
    status = kb_wait(&event, 1);
  }
  state = VX_GRAPH_STATE_ABANDONED;
  for (const auto &block : std::exchange(host_blocks, {})) {
    if (status == CL_SUCCESS)
      block->update_handle();
    else
      block->revert_to_handle();
  }
  check(status);
  if (stop)
    std::rethrow_exception(stop);
  if (context->measures && performance.beg > performance.end)
    record_time(performance, performance.beg);
  state = VX_GRAPH_STATE_COMPLETED;
}

} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_status vxScheduleGraph(vx_graph graph) {
  return guarded(__func__, graph, [](Graph &found) {
    found.start();
    kernelbind::check(kb_flush(found.context->queue.get()));
  });
}

vx_status vxWaitGraph(vx_graph graph) {
  return guarded(__func__, graph, [](Graph &found) { found.finish(); });
}

vx_status vxProcessGraph(vx_graph graph) {
  return guarded(__func__, graph, [](Graph &found) {
    found.start();
    found.finish();
  });
}
