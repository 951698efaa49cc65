#include "core/order/command.hpp"

#include "core/order/probe.hpp"
#include "support/info.hpp"

namespace kernelbind::order {
namespace {

/// PoCL lowers a buffer's count of mappings only after the unmap has shown as complete.
constexpr std::chrono::milliseconds map_count_lag{100};

bool is_unset_user_event(cl_event event) {
  return info<cl_command_type>(event, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_USER &&
         status_of(event) > CL_COMPLETE;
}

/// Whether the two may not run at once. Which part of a buffer a kernel uses is not known. So it
/// may run beside a transfer of another part, such as a halo, and beside a kernel of its own queue.
/// OpenCL leaves the result undefined for kernels of two queues, whatever their parts.
bool conflict(const Extent &a, const Extent &b, bool on_one_queue) {
  if (a.is_exact != b.is_exact)
    return a.is_exact ? a.covers(b) : b.covers(a);
  return (a.is_exact || !on_one_queue) && a.overlaps(b);
}

/// Why `use` is not allowed while its memory stays mapped, or null.
const char *mapped_state(const History &known, const Use &use, const Extent &extent,
                         bool only_if_made) {
  const char *const written = "is mapped, and the kernel may write it";
  for (const std::shared_ptr<Mapping> &mapping : known.mappings)
    if ((use.writes || mapping->writes) && mapping->extent.overlaps(extent) &&
        (!only_if_made || status_of(mapping->event.get()) == CL_COMPLETE))
      return mapping->writes ? "is mapped for writing" : written;
  // Of the user's own mappings the driver tells only how many there are, and it counts ours too.
  const auto is_of_it = [&](const auto &each) { return each->extent.whole == extent.whole; };
  const bool may_be_ours = std::ranges::any_of(known.mappings, is_of_it) ||
                           (only_if_made && std::ranges::any_of(known.writes, is_of_it));
  return use.writes && !may_be_ours && map_count(use.memory) != 0 ? written : nullptr;
}

void ignore_failure(auto &&action) noexcept {
  try {
    action();
  } catch (const std::exception &) {
    // The command is enqueued, so it must not be reported as failed.
  }
}

} // namespace

void forget_finished(Context &context) noexcept {
  ignore_failure([&] { const History over = context.attachment<History>()->take_finished(); });
}

Command::Command(const Queue &queue, std::span<const cl_event> wait)
    : context_(queue.shared_context()), position_{queue, wait} {
  forget_finished();
  const auto known = history();
  for (cl_event event : wait)
    if (is_unset_user_event(event) && std::ranges::count(known->gates, event, &Gate::event) == 0)
      known->gates.push_back(std::make_shared<Gate>(event));
  for (const std::shared_ptr<Gate> &gate : known->gates)
    if (gate->precedes(position_))
      gates_.push_back(gate);
}

cl_event Command::probe() {
  if (!probe_) {
    probe_ = enqueue_probe(position_);
    history()->probes.push_back(probe_);
  }
  return probe_.get();
}

void Command::refuse_mapped(std::span<const Use> uses) {
  // The host may yet unmap before it opens the gate.
  if (!gates_.empty())
    return;
  for (const Use &use : uses) {
    const Extent extent(use);
    const auto state = [&] { return mapped_state(*history(), use, extent, bool(probe_)); };
    if (!state())
      continue;
    // An unmap may be ahead of the launch, and not have run yet.
    cl_event marker = probe();
    if (!poll_until([&] { return status_of(marker) <= CL_COMPLETE; }) || status_of(marker) < 0)
      return;
    const char *found = nullptr;
    const auto is_unmapped = [&] {
      forget_finished();
      found = state();
      return !found;
    };
    if (!poll_until(is_unmapped, map_count_lag))
      fail(CL_INVALID_OPERATION, use.name, ' ', found, ": unmap it before the launch");
  }
}

void Command::declare(std::string_view name, std::span<const Use> uses) {
  if (Parts::is_inside())
    return;
  name_ = name;
  std::vector<Suspect> suspects;
  for (const Use &use : uses) {
    const Extent extent(use);
    if (use.writes)
      written_.emplace_back(retain(use.memory), extent);
    // The host may wait for the write before it opens the gate.
    if (!gates_.empty())
      continue;
    for (const auto known = history(); const std::shared_ptr<Write> &write : known->writes)
      // A transfer may be the very work that the write's user event stands for, as in MPI.
      if (!write->pending.precedes(position_) && !(extent.is_exact && write->is_held()) &&
          conflict(write->extent, extent, write->queue == position_.queue.handle()))
        suspects.push_back({write, &use});
  }
  if (!suspects.empty())
    refuse_races(std::move(suspects));
}

void Command::refuse_races(std::vector<Suspect> suspects) {
  for (const Suspect &suspect : suspects)
    presumed_.push_back(suspect.write);

  cl_event marker = probe();
  bool could_start = false;
  poll_until([&] {
    // In this order, so that a write that is left was unfinished when the probe had started.
    could_start = has_started(marker, position_.queue.device());
    std::erase_if(suspects, [](const Suspect &suspect) {
      return status_of(suspect.write->pending.event()) <= CL_COMPLETE;
    });
    return could_start || suspects.empty() || status_of(marker) < 0;
  });
  if (!could_start)
    return;

  // A write that does not start by itself may be waiting for this very command, unless it is known
  // to wait for a user event.
  for (const auto &[write, use] : suspects) {
    const std::shared_ptr<Queue> queue = known_queue(write->queue);
    if (!queue)
      continue;
    const bool is_held = write->is_held();
    if (!is_held)
      queue->flush();
    cl_event event = write->pending.event();
    const auto runs = [&] { return is_held || has_started(event, queue->device()); };
    if (!poll_until([&] { return runs() || status_of(event) < 0; }))
      return;
    if (runs())
      fail(CL_INVALID_OPERATION, write->writer, " may still be writing ", use->name,
           queue->handle() == position_.queue.handle() ? " on this out-of-order queue"
                                                       : " on another queue",
           ", with no event between the two: wait for its event");
  }
}

void Command::declare_unmap(cl_mem buffer, void *pointer) {
  for (const auto known = history(); const std::shared_ptr<Mapping> &mapping : known->mappings)
    if (mapping->memory.get() == buffer && mapping->pointer == pointer)
      unmapped_ = mapping;
  if (unmapped_ && unmapped_->writes) {
    name_ = "an unmap";
    written_.emplace_back(unmapped_->memory, unmapped_->extent);
  }
}

void Command::note_mapping(cl_event event, const Use &use, void *pointer) noexcept {
  ignore_failure([&] {
    auto mapping = std::make_shared<Mapping>(
        Mapping{retain(event), retain(use.memory), Extent(use), pointer, use.writes});
    history()->mappings.push_back(std::move(mapping));
  });
}

void Command::note(cl_event event) noexcept {
  ignore_failure([&] {
    std::vector<std::shared_ptr<Write>> replaced;
    const auto known = history();
    std::erase(known->mappings, unmapped_);
    for (const std::shared_ptr<Gate> &gate : known->gates)
      if (gate->precedes(position_))
        gate->add_follower(position_, event);
    for (const std::shared_ptr<Write> &write : known->writes)
      if (write->pending.precedes(position_) || std::ranges::count(presumed_, write) != 0) {
        write->pending.add_follower(position_, event);
        // Whatever meets the earlier write meets this one too, which ends later.
        if (std::ranges::any_of(written_, [&](const auto &own) {
              return gates_.empty() && own.second == write->extent;
            }))
          replaced.push_back(write);
      }
    for (const std::shared_ptr<Write> &write : replaced)
      std::erase(known->writes, write);
    for (const auto &[memory, extent] : written_) {
      const auto write = std::make_shared<Write>(
          Write{Pending(event), memory, extent, position_.queue.handle(), name_, gates_});
      write->pending.add_follower(position_, nullptr);
      known->writes.push_back(write);
    }
  });
  written_.clear();
  presumed_.clear();
}

} // namespace kernelbind::order
