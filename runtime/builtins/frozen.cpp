#include "builtins/frozen.hpp"

#include "builtins/support.hpp"

#include <kernelbind/builtins.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

namespace kernelbind::builtins {
namespace {

struct Key {
  const void *owner;
  std::vector<cl_mem> sources;
  std::string name;
  auto operator<=>(const Key &) const = default;
};

using Derived = std::map<Key, std::shared_ptr<void>>;

/// No driver is called under the lock, as drivers call forget_buffer() under their own.
struct State {
  std::mutex mutex;
  /// Each has a destructor callback, so its handle cannot come to mean another buffer.
  std::map<cl_mem, bool> is_frozen;
  Derived derived;
  std::multimap<Key, std::shared_ptr<void>> discarded;
  std::atomic<bool> has_discarded = false;

  bool holds_frozen(cl_mem buffer) const {
    const auto found = is_frozen.find(buffer);
    return found != is_frozen.end() && found->second;
  }

  void discard_if(auto condition) {
    for (auto next = derived.begin(); next != derived.end();)
      if (const auto entry = next++; condition(entry->first)) {
        discarded.insert(derived.extract(entry));
        has_discarded = true;
      }
  }

  void discard_for(cl_mem buffer) {
    discard_if([&](const Key &key) { return std::ranges::count(key.sources, buffer) != 0; });
  }
};

void CL_CALLBACK forget_buffer(cl_mem buffer, void *) {
  State &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  state.is_frozen.erase(buffer);
  state.discard_for(buffer);
}

void set_frozen(cl_mem buffer, bool frozen) {
  require(buffer, "the buffer");
  State &state = immortal<State>();
  std::unique_lock lock(state.mutex);
  if (!state.is_frozen.contains(buffer)) {
    if (!frozen)
      return;
    lock.unlock();
    check_call(clSetMemObjectDestructorCallback(buffer, forget_buffer, nullptr),
               "clSetMemObjectDestructorCallback");
    lock.lock();
  }
  state.is_frozen[buffer] = frozen;
  if (!frozen)
    state.discard_for(buffer);
  lock.unlock();
  collect_derived();
}

} // namespace

bool is_frozen(cl_mem buffer) {
  State &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  return state.holds_frozen(buffer);
}

std::shared_ptr<void> find_derived(const void *owner, const std::string &key,
                                   const std::vector<cl_mem> &sources,
                                   std::shared_ptr<void> (*make)()) {
  State &state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  if (!std::ranges::all_of(sources, [&](cl_mem source) { return state.holds_frozen(source); }))
    return nullptr;
  std::shared_ptr<void> &slot = state.derived[{owner, sources, key}];
  if (!slot)
    slot = make();
  return slot;
}

void forget_derived(const void *owner) {
  State &state = immortal<State>();
  {
    const std::lock_guard lock(state.mutex);
    state.discard_if([&](const Key &key) { return key.owner == owner; });
  }
  collect_derived();
}

void collect_derived() {
  State &state = immortal<State>();
  if (!state.has_discarded)
    return;
  decltype(state.discarded) freed_without_the_lock;
  const std::lock_guard lock(state.mutex);
  freed_without_the_lock.swap(state.discarded);
  state.has_discarded = false;
}

} // namespace kernelbind::builtins

using namespace kernelbind::builtins;

cl_int kb_freeze_buffer(cl_mem buffer) {
  return guard(__func__, nullptr, [&] { set_frozen(buffer, true); });
}

cl_int kb_thaw_buffer(cl_mem buffer) {
  return guard(__func__, nullptr, [&] { set_frozen(buffer, false); });
}
