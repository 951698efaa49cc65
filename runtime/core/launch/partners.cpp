#include "core/launch/partners.hpp"

#include "core/device/tenancy.hpp"
#include "core/program/tables.hpp"
#include "support/info.hpp"

#include <algorithm>

namespace kernelbind {
namespace {

struct History {
  uint64_t launches = 0;
  Ref<cl_event> latest;
  cl_command_queue queue = nullptr; ///< of the latest
  std::string options;              ///< of the latest
};

using Histories = std::map<std::pair<cl_device_id, const kb_kernel *>, History>;

std::span<const kb_partners> pairs_in_program_of(const kb_kernel &kernel) {
  const kb_program_extension *table = kernel.module->programs[kernel.program].extension;
  return table ? std::span(table->partners, table->partner_count) : std::span<const kb_partners>();
}

[[gnu::constructor]] void forget_histories_at_switches() {
  watch_switches([](cl_device_id device) {
    for (const std::shared_ptr<Queue> &queue : known_queues())
      std::erase_if(*queue->context().attachment<Histories>(),
                    [&](const auto &entry) { return entry.first.first == device; });
  });
}

} // namespace

bool has_partners(const kb_kernel &kernel) {
  return std::ranges::count(pairs_in_program_of(kernel), kernel.index, &kb_partners::kernel) != 0;
}

void check_same_options(const kb_kernel &kernel, const kb_launch &how, const kb_kernel &other,
                        std::string_view its_options) {
  const auto joins_them = [&](const kb_partners &pair) {
    return pair.kernel == kernel.index && pair.partner == other.index;
  };
  if (its_options != kb_options_text(how.options) && other.module == kernel.module &&
      std::ranges::any_of(pairs_in_program_of(kernel), joins_them))
    fail(CL_INVALID_BUILD_OPTIONS, "it is joined by a channel to ", describe(other),
         ", so both need the same options, but they have '", kb_options_text(how.options),
         "' and '", its_options, '\'');
}

void refuse_deadlock(const kb_kernel &kernel, const Queue &queue, const kb_launch &how) {
  const auto histories = queue.context().attachment<Histories>();
  cl_device_id device = queue.device().id;
  const uint64_t own_launches = (*histories)[{device, &original_of(kernel)}].launches;
  const bool in_order = !(queue.properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const std::span wait(how.wait, how.wait_count);

  for (const kb_partners &pair : pairs_in_program_of(kernel)) {
    if (pair.kernel != kernel.index)
      continue;
    const kb_kernel &partner = kernel.module->kernels[pair.partner];
    const History &history = (*histories)[{device, &partner}];
    // Each of the partner's launches so far is paired with an earlier launch of this kernel.
    if (history.launches <= own_launches)
      continue;
    const auto is_waiting = [&] {
      return info<cl_int>(history.latest.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE;
    };
    if (history.options != kb_options_text(how.options) && is_waiting())
      check_same_options(kernel, how, partner, history.options);
    const bool is_queued_behind = in_order && history.queue == queue.handle();
    if (!is_queued_behind && std::ranges::find(wait, history.latest.get()) == wait.end())
      continue;
    if (is_waiting())
      throw Error(
          CL_INVALID_OPERATION,
          concat("it is joined by a channel to ", describe(partner), ", ",
                 is_queued_behind ? "which is ahead of it on the same in-order queue"
                                  : "whose event it waits for",
                 ", so each would wait for the other"),
          "Launch them with kb_launch_together, or on separate queues. The partner is still "
          "waiting.");
  }
}

void note_launch(const kb_kernel &kernel, const Queue &queue, const kb_launch &how,
                 cl_event event) {
  Ref<cl_event> held = retain(event);
  const auto histories = queue.context().attachment<Histories>();
  History &history = (*histories)[{queue.device().id, &original_of(kernel)}];
  history = {history.launches + 1, std::move(held), queue.handle(), kb_options_text(how.options)};
}

} // namespace kernelbind
