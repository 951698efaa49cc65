#include "builtins/network/weights.hpp"

#include "builtins/common/parallel.hpp"

#include <kernelbind/builtins.h>
#include <kernelbind/memory.h>

#include <set>

namespace kernelbind::builtins {

Weights::~Weights() {
  for (const OwnBuffer &buffer : buffers_)
    if (buffer.get())
      kb_thaw_buffer(buffer.get());
  // A load reads the module's memory, which may be unmapped next.
  for (const Ref<cl_event> &load : loads_)
    if (cl_event event = load.get(); is_pending(load))
      clWaitForEvents(1, &event);
}

void Weights::upload(cl_command_queue queue, bool uses_threads) {
  std::set<uint32_t> wanted;
  for (const kb_step &step : std::span(plan_.steps, plan_.step_count))
    for (const kb_operand &operand : tables_.operands_of(step))
      if (step.kernel != KB_NO_KERNEL && operand.kind == KB_OPERAND_CONSTANT &&
          !buffers_[operand.value].get())
        wanted.insert(operand.value);
  const std::vector<uint32_t> missing(wanted.begin(), wanted.end());
  const auto upload_one = [&](size_t index) {
    std::vector<char> converted;
    const std::span contents = tables_.contents_of(missing[index], converted);
    OwnBuffer made(queue, contents.size(), contents.data());
    if (!(tables_.network.flags & KB_NETWORK_HAS_BUDGET))
      check(kb_freeze_buffer(made.get()));
    buffers_[missing[index]] = std::move(made);
  };
  if (uses_threads)
    return in_parallel(missing.size(), upload_one);
  for (size_t index = 0; index < missing.size(); ++index)
    upload_one(index);
}

void Weights::begin_run() {
  std::erase_if(loads_, [](const Ref<cl_event> &load) { return !is_pending(load); });
  earlier_runs_ = loads_.size();
}

void Weights::load(const kb_launch &how, uint32_t constant, cl_mem slot) {
  const std::span contents = tables_.contents_of(constant, converted_[constant]);
  loads_.resize(earlier_runs_ + 1);
  kb_transfer transfer{};
  transfer.queue = how.queue;
  transfer.wait = how.wait;
  transfer.wait_count = how.wait_count;
  transfer.event = how.event;
  transfer.route = KB_ROUTE_DIRECT;
  check(kb_write_buffer(&transfer, slot, 0, contents.size(), contents.data()));
  loads_.back() = retain(*how.event);
}

} // namespace kernelbind::builtins
