#include "core/order/history.hpp"

#include "core/device/banks.hpp"
#include "support/info.hpp"

#include <functional>

namespace kernelbind::order {
namespace {

// These bound the cost of a command. Forgetting a write can only hide a mistake, and forgetting a
// follower only costs a probe.
constexpr size_t most_pending = 256;
constexpr size_t most_followers = 4096;

template <class Item>
std::vector<Item> take_if(std::vector<Item> &items, auto is_over) {
  const auto over = std::ranges::stable_partition(items, std::not_fn(is_over));
  std::vector<Item> taken(std::make_move_iterator(over.begin()),
                          std::make_move_iterator(over.end()));
  items.erase(over.begin(), over.end());
  return taken;
}

/// A query that fails counts as a failed command, since there is then nothing to learn of it.
cl_int last_status(cl_event event) noexcept {
  cl_int status = CL_INVALID_EVENT;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status;
}

/// Whether the user's own clEnqueueUnmapMemObject may have ended it: the driver then counts fewer
/// mappings than are recorded. PoCL counts those of a sub-buffer in its parent.
bool may_be_unmapped(const Mapping &mapping, std::span<const Mapping *const> made) {
  if (const cl_uint own = map_count(mapping.memory.get()))
    return own <
           std::ranges::count(
               made, mapping.memory.get(), [](const Mapping *each) { return each->memory.get(); });
  return map_count(mapping.extent.whole) <
         std::ranges::count(
             made, mapping.extent.whole, [](const Mapping *each) { return each->extent.whole; });
}

} // namespace

bool Pending::precedes(const Position &position) const {
  return followers_.contains(position.queue.handle()) ||
         std::ranges::any_of(position.wait,
                             [&](cl_event each) { return followers_.contains(each); });
}

void Pending::add_follower(const Position &position, cl_event event) {
  if (position.is_in_order())
    followers_.insert(position.queue.handle());
  if (event && followers_.size() < most_followers)
    followers_.insert(event);
}

History History::take_finished() {
  History over;
  over.writes = take_if(writes, [&](const std::shared_ptr<Write> &write) {
    return last_status(write->pending.event()) <= CL_COMPLETE;
  });
  for (; writes.size() > most_pending; writes.erase(writes.begin()))
    over.writes.push_back(writes.front());
  // At once, as a write is held for as long as its gates exist.
  std::erase_if(gates, [](const std::shared_ptr<Gate> &gate) {
    return last_status(gate->event()) <= CL_COMPLETE;
  });
  if (gates.size() > most_pending)
    gates.erase(gates.begin(), gates.end() - most_pending);
  over.probes = take_if(
      probes, [](const Ref<cl_event> &probe) { return last_status(probe.get()) == CL_COMPLETE; });

  std::vector<const Mapping *> made;
  for (const std::shared_ptr<Mapping> &mapping : mappings)
    if (last_status(mapping->event.get()) <= CL_COMPLETE)
      made.push_back(mapping.get());
  over.mappings = take_if(mappings, [&](const std::shared_ptr<Mapping> &mapping) {
    return std::ranges::count(made, mapping.get()) != 0 && may_be_unmapped(*mapping, made);
  });
  return over;
}

cl_uint map_count(cl_mem memory) {
  // Intel's drivers refuse the handle of a parent that the user has released.
  cl_uint count = 0;
  clGetMemObjectInfo(memory, CL_MEM_MAP_COUNT, sizeof count, &count, nullptr);
  return count + banks::count_mappings(memory);
}

} // namespace kernelbind::order
