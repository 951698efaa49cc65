#include "builtins/passes.hpp"

#include "builtins/frozen.hpp"

#include <algorithm>

namespace kernelbind::builtins {

/// What a preparation made of frozen buffers.
struct PassRunner::Kept {
  std::vector<Buffer> buffers;
  Ref<cl_event> written; ///< Null until a preparation has been enqueued.
  cl_command_queue queue = nullptr;
};

/// Enqueues launches so that each follows the one before, and the first follows the wait list.
class PassRunner::Chain {
public:
  Chain(const kb_launch &how, const kb_arg *args)
      : in_order(is_in_order(how.queue)), queue_(how.queue), args_(args),
        wait_(how.wait, how.wait + how.wait_count) {}

  static cl_int status_of(const Ref<cl_event> &event) {
    return info<cl_int>(clGetEventInfo, event.handle(), CL_EVENT_COMMAND_EXECUTION_STATUS);
  }

  std::vector<cl_mem> provide(std::vector<Buffer> &buffers,
                              const std::vector<size_t> &bytes) const {
    buffers.resize(bytes.size());
    std::vector<cl_mem> handles;
    for (size_t index = 0; index < bytes.size(); ++index) {
      if (buffers[index].bytes < bytes[index])
        buffers[index] = {new_buffer(queue_, bytes[index]), bytes[index]};
      handles.push_back(bytes[index] ? buffers[index].memory.handle() : nullptr);
    }
    return handles;
  }

  void enqueue(const std::vector<Launch> &launches, bool needs_event) {
    for (const Launch &launch : launches)
      enqueue(launch, !in_order || (needs_event && &launch == &launches.back()));
  }

  const bool in_order;
  std::vector<cl_mem> scratch, keep;
  Ref<cl_event> last;

private:
  void enqueue(const Launch &launch, bool needs_event) {
    std::vector<kb_arg> args;
    args.reserve(launch.operands.size());
    for (const Operand &operand : launch.operands)
      if (operand.source == Operand::Source::argument)
        args.push_back(args_[operand.index]);
      else if (operand.source == Operand::Source::constant)
        args.push_back({&operand.constant, KB_IDENTITY_UNKNOWN});
      else
        args.push_back({&(operand.source == Operand::Source::keep ? keep : scratch)[operand.index],
                        KB_IDENTITY_UNKNOWN});

    cl_event event = nullptr;
    kb_launch how{};
    how.queue = queue_;
    how.global = launch.global;
    how.local = launch.local;
    how.wait = wait_.empty() ? nullptr : wait_.data();
    how.wait_count = wait_.size();
    how.event = needs_event ? &event : nullptr;
    check(kb_enqueue(launch.kernel, &how, args.data()));
    last = Ref<cl_event>(event);
    wait_.assign(in_order ? 0 : 1, event);
  }

  cl_command_queue queue_;
  const kb_arg *args_;
  std::vector<cl_event> wait_;
};

PassRunner::~PassRunner() { forget_derived(this); }

Ref<cl_event> PassRunner::enqueue_with_buffers(const Passes &passes, const kb_launch &how,
                                               const kb_arg *args) {
  std::vector<cl_mem> sources;
  for (const size_t index : passes.sources)
    sources.push_back(buffer_of(args[index]));
  std::shared_ptr<Kept> kept =
      passes.preparation.empty() ? nullptr : derived<Kept>(this, passes.key, sources);

  Chain chain(how, args);
  decltype(workspaces_)::node_type released_without_the_lock;
  const std::lock_guard lock(mutex_);
  Workspace &workspace = workspaces_[how.queue];
  if (!workspace.queue)
    workspace.queue = retain(how.queue);
  workspace.last_call = ++calls_;
  // Nothing tells when the user is done with a queue. Pending launches keep their own buffers.
  if (workspaces_.size() > most_workspaces)
    released_without_the_lock = workspaces_.extract(std::ranges::min_element(
        workspaces_, {}, [](const auto &entry) { return entry.second.last_call; }));

  bool is_prepared = false;
  if (kept && kept->written) {
    const cl_int status = Chain::status_of(kept->written);
    is_prepared = status == CL_COMPLETE ||
                  (status > CL_COMPLETE && chain.in_order && kept->queue == how.queue);
    // Waiting for another queue's preparation could deadlock, so this call makes its own.
    if (status > CL_COMPLETE && !is_prepared)
      kept = nullptr;
  }
  // Out of order, the last call may itself be waiting for this one, so it keeps its buffers.
  if (workspace.last_use && Chain::status_of(workspace.last_use) > CL_COMPLETE) {
    workspace.scratch.clear();
    workspace.keep.clear();
  }
  chain.scratch = chain.provide(workspace.scratch, passes.scratch_bytes);
  chain.keep = chain.provide(kept ? kept->buffers : workspace.keep, passes.keep_bytes);
  try {
    if (!is_prepared)
      chain.enqueue(passes.preparation, kept != nullptr);
    if (kept && !is_prepared) {
      kept->written = chain.last;
      kept->queue = how.queue;
    }
    chain.enqueue(passes.launches, how.event || how.blocking);
  } catch (...) {
    workspace.scratch.clear(); // The launches that were enqueued may still use them.
    workspace.keep.clear();
    throw;
  }
  if (!chain.in_order)
    workspace.last_use = chain.last;
  return chain.last;
}

void PassRunner::enqueue(const Passes &passes, const kb_launch &how, const kb_arg *args) {
  if (!passes.preparation.empty() || !passes.scratch_bytes.empty() || !passes.keep_bytes.empty())
    return finish_launch(how, enqueue_with_buffers(passes, how, args));
  Chain chain(how, args);
  chain.enqueue(passes.launches, how.event || how.blocking);
  finish_launch(how, chain.last);
}

} // namespace kernelbind::builtins
