#include "onnx/calls/memory.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace kernelbind::onnx {
namespace {

/// In the order of their first use.
std::vector<StoragePtr> constants_of(const std::vector<Call> &calls) {
  std::vector<StoragePtr> constants;
  std::set<StoragePtr> seen;
  for (const Call &call : calls)
    for (const StoragePtr &input : inputs_of(call))
      if (input->constant && !call.is_load() && seen.insert(input).second)
        constants.push_back(input);
  return constants;
}

/// Tensors that take over one buffer from each other, and the calls during which it is in use.
struct Life {
  std::vector<const Storage *> tensors;
  std::size_t first = 0, last = 0;
  std::uint64_t bytes = 0;
};

std::vector<Life> lives_of(const std::vector<Call> &calls) {
  std::map<const Storage *, std::size_t> last_use, life_of;
  for (std::size_t index = 0; index < calls.size(); ++index) {
    last_use[calls[index].output.get()] = index;
    for (const StoragePtr &input : inputs_of(calls[index]))
      last_use[input.get()] = index;
  }
  std::vector<Life> lives;
  for (std::size_t index = 0; index < calls.size(); ++index) {
    const Call &call = calls[index];
    const Storage *output = call.output.get();
    if (output->parameter || life_of.contains(output))
      continue;
    const Storage *spent = nullptr;
    for (const std::string &name : call.in_place)
      if (const StoragePtr &input = call.buffer(name);
          life_of.contains(input.get()) && last_use[input.get()] == index &&
          std::ranges::count(inputs_of(call), input) == 1)
        spent = input.get();
    life_of[output] = spent ? life_of[spent] : lives.size();
    Life &life = spent ? lives[life_of[output]] : lives.emplace_back(Life{{}, index});
    life.tensors.push_back(output);
    life.last = last_use[output];
    life.bytes = std::max(life.bytes, output->bytes());
  }
  return lives;
}

/// The largest go first, each to the smallest slot that is free for all its life.
Placement share_slots(std::vector<Call> calls) {
  std::vector<Life> lives = lives_of(calls);
  std::ranges::stable_sort(lives, std::greater(), &Life::bytes);
  Placement placement;
  std::vector<std::map<std::size_t, std::size_t>> busy; // For each slot, from last to first call.
  for (const Life &life : lives) {
    const auto free = std::find_if(busy.rbegin(), busy.rend(), [&](const auto &spans) {
      const auto next = spans.lower_bound(life.first);
      return next == spans.end() || next->second > life.last;
    });
    const std::size_t slot = free == busy.rend() ? busy.size() : busy.rend() - free - 1;
    if (slot == busy.size()) {
      busy.emplace_back();
      placement.slot_bytes.push_back(life.bytes);
    }
    busy[slot][life.last] = life.first;
    for (const Storage *tensor : life.tensors)
      placement.slots[tensor] = slot;
  }
  for (const StoragePtr &constant : constants_of(calls))
    placement.resident_bytes += constant->bytes();
  placement.calls = std::move(calls);
  return placement;
}

std::vector<Call> with_loads(const std::vector<Call> &calls, const std::set<StoragePtr> &resident) {
  std::vector<Call> result;
  for (Call call : calls) {
    for (auto &[name, argument] : call.arguments) {
      auto *storage = std::get_if<StoragePtr>(&argument);
      if (!storage || !*storage || !(*storage)->constant || resident.contains(*storage))
        continue;
      const auto loaded = make_storage((*storage)->device_type(), (*storage)->count);
      result.push_back({"", {{"constant", *storage}}, {}, {}, loaded, call.origin});
      *storage = loaded;
    }
    result.push_back(std::move(call));
  }
  return result;
}

} // namespace

std::uint64_t Placement::total_bytes() const {
  return std::accumulate(slot_bytes.begin(), slot_bytes.end(), resident_bytes);
}

Placement place(const std::vector<Call> &calls, std::optional<std::uint64_t> budget) {
  Placement whole = share_slots(calls);
  if (!budget || whole.total_bytes() <= *budget)
    return whole;
  Placement least = share_slots(with_loads(calls, {}));
  if (least.total_bytes() > *budget)
    return least.total_bytes() < whole.total_bytes() ? least : whole;

  // What is left of the budget keeps the smallest constants, which saves the most loads.
  std::vector<StoragePtr> constants = constants_of(calls);
  std::ranges::stable_sort(constants, {}, &Storage::bytes);
  std::set<StoragePtr> resident;
  for (std::uint64_t total = least.total_bytes(); const StoragePtr &constant : constants)
    if ((total += constant->bytes()) <= *budget)
      resident.insert(constant);
  Placement mixed = share_slots(with_loads(calls, resident));
  return mixed.total_bytes() <= *budget ? mixed : least;
}

} // namespace kernelbind::onnx
