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

void run_step(Node &step) {
  Context &context = *step.context;
  const Node &node = *step.original;
  const vx_nodecomplete_f callback = node.last_step == &step ? node.callback : nullptr;
  const bool measures = context.measures;
  const vx_uint64 begin = measures ? nanoseconds_now() : 0;
  try {
    step.kernel->set_valid_regions(step);
    step.kernel->run(step);
    if (measures || callback) {
      const Unlocked unlocked(context);
      check(kb_finish(context.queue.get()));
    }
    step.status = VX_SUCCESS;
  } catch (...) {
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

void find_host_blocks(Graph &graph) {
  graph.host_blocks.clear();
  for (const NodePointer &step : graph.steps)
    step->each_argument([&](size_t, Data &argument) {
      argument.each_leaf([&](const Data &leaf) {
        if (leaf.handle_type == VX_MEMORY_TYPE_HOST)
          for (const View &view : leaf.views)
            graph.host_blocks.push_back(view.block);
      });
    });
}

} // namespace

void Graph::start() {
  check_idle();
  if (state == VX_GRAPH_STATE_UNVERIFIED) {
    verify();
  } else if (has_new_arguments) {
    order_steps();
    share_memory();
    has_new_arguments = false;
  }
  find_host_blocks(*this);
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
  check(status);
  for (const auto &block : std::exchange(host_blocks, {}))
    block->update_handle();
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
