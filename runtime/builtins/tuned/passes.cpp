#include "builtins/tuned/passes.hpp"

#include "builtins/buffers/constants.hpp"

namespace kernelbind::builtins {
namespace {

/// What a preparation made of constant buffers.
struct Preparation {
  std::vector<OwnBuffer> buffers;
  Ref<cl_event> written; ///< Null until a preparation has been enqueued.
  cl_command_queue queue = nullptr;
};

void add_launches(Chain &chain, const std::vector<Launch> &launches, const OperandValues &values,
                  bool needs_event) {
  std::vector<kb_arg> args;
  for (const Launch &launch : launches) {
    args.resize(launch.operands.size());
    for (size_t index = 0; index < args.size(); ++index)
      args[index] = values.of(launch.operands[index]);
    chain.add(needs_event && &launch == &launches.back(), [&](kb_launch &how) {
      how.global = launch.global;
      how.local = launch.local;
      check(kb_enqueue(launch.kernel, &how, args.data()));
    });
  }
}

} // namespace

PassRunner::~PassRunner() { forget_derived(this); }

Ref<cl_event> PassRunner::enqueue_with_buffers(const Passes &passes, const kb_launch &how,
                                               const kb_arg *args) {
  std::vector<cl_mem> sources;
  for (const size_t index : passes.sources)
    sources.push_back(buffer_of(args[index]));
  std::shared_ptr<Preparation> cached =
      passes.preparation.empty() ? nullptr : derived<Preparation>(this, passes.key, sources);

  Chain chain(how);
  const Workspaces::Lock workspace(workspaces_, how.queue);
  const auto drop_buffers = [&] {
    workspace->scratch.clear();
    workspace->keep.clear();
  };
  bool is_prepared = false;
  if (cached && cached->written) {
    const cl_int status = status_of(cached->written.get());
    is_prepared = status == CL_COMPLETE ||
                  (status > CL_COMPLETE && chain.in_order && cached->queue == how.queue);
    // Waiting for another queue's preparation could deadlock, so this call makes its own.
    if (status > CL_COMPLETE && !is_prepared)
      cached = nullptr;
  }
  // Out of order, the previous call may be waiting for this one. So this one takes new buffers.
  if (workspace->last_use && status_of(workspace->last_use.get()) > CL_COMPLETE)
    drop_buffers();
  std::vector<OwnBuffer> &keep = cached ? cached->buffers : workspace->keep;
  grow(workspace->scratch, passes.scratch_bytes, how.queue);
  grow(keep, passes.keep_bytes, how.queue);
  const OperandValues values{passes, args, workspace->scratch, keep};
  try {
    if (!is_prepared)
      add_launches(chain, passes.preparation, values, cached != nullptr);
    if (cached && !is_prepared) {
      cached->written = chain.last;
      cached->queue = how.queue;
    }
    add_launches(chain, passes.launches, values, how.event || how.blocking);
  } catch (...) {
    drop_buffers(); // The launches that were enqueued may still use them.
    throw;
  }
  if (!chain.in_order)
    workspace->last_use = chain.last;
  return std::move(chain.last);
}

void PassRunner::enqueue(const Passes &passes, const kb_launch &how, const kb_arg *args) {
  if (!passes.preparation.empty() || !passes.scratch_bytes.empty() || !passes.keep_bytes.empty())
    return finish_launch(how, enqueue_with_buffers(passes, how, args));
  Chain chain(how);
  add_launches(chain, passes.launches, {passes, args}, how.event || how.blocking);
  finish_launch(how, chain.last);
}

} // namespace kernelbind::builtins
