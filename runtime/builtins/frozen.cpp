#include "builtins/frozen.hpp"

#include "builtins/service.hpp"
#include "builtins/support.hpp"

#include <kernelbind/builtins.h>

#include <algorithm>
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

/// The reference keeps the handle from coming to mean another buffer. A destructor callback would
/// not do: NVIDIA's driver hands the handle out again before it calls that.
struct Frozen {
  Ref<cl_mem> reference;
  cl_context context;
};

/// What is to be released once the lock is no longer held.
struct Discards {
  std::vector<Frozen> buffers;
  std::vector<std::shared_ptr<void>> derived;
};

struct FrozenBuffers {
  std::mutex mutex;
  std::map<cl_mem, Frozen> frozen;
  Derived derived;
  cl_mem last_visited = nullptr;

  void discard_derived_if(auto condition, Discards &discards) {
    std::erase_if(derived, [&](const auto &entry) {
      if (!condition(entry.first))
        return false;
      discards.derived.push_back(entry.second);
      return true;
    });
  }

  void thaw(cl_mem buffer, Discards &discards) {
    if (auto entry = frozen.extract(buffer))
      discards.buffers.push_back(std::move(entry.mapped()));
    discard_derived_if([&](const Key &key) { return std::ranges::count(key.sources, buffer) != 0; },
                       discards);
  }

  void thaw_if(auto condition, Discards &discards) {
    for (auto next = frozen.begin(); next != frozen.end();)
      if (const auto &[buffer, entry] = *next++; condition(buffer, entry))
        thaw(buffer, discards);
  }
};

void change(auto edit) {
  FrozenBuffers &state = immortal<FrozenBuffers>();
  Discards discards;
  const std::lock_guard lock(state.mutex);
  edit(state, discards);
}

bool is_abandoned(cl_mem buffer) {
  cl_uint references = 0;
  clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof references, &references, nullptr);
  return references == 1;
}

void freeze_buffer(cl_mem buffer) {
  require(buffer, "the buffer");
  watch_releases();
  const auto context = info<cl_context>(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT);
  Frozen entry{retain(buffer), context};
  change([&](FrozenBuffers &state, Discards &discards) {
    state.thaw_if([](cl_mem other, const Frozen &) { return is_abandoned(other); }, discards);
    state.frozen.try_emplace(buffer, std::move(entry));
  });
}

} // namespace

bool is_frozen(cl_mem buffer) {
  FrozenBuffers &state = immortal<FrozenBuffers>();
  const std::lock_guard lock(state.mutex);
  return state.frozen.contains(buffer);
}

std::shared_ptr<void> find_derived(const void *owner, const std::string &key,
                                   const std::vector<cl_mem> &sources,
                                   std::shared_ptr<void> (*make)()) {
  FrozenBuffers &state = immortal<FrozenBuffers>();
  const std::lock_guard lock(state.mutex);
  if (!std::ranges::all_of(sources, [&](cl_mem source) { return state.frozen.contains(source); }))
    return nullptr;
  std::shared_ptr<void> &slot = state.derived[{owner, sources, key}];
  if (!slot)
    slot = make();
  return slot;
}

void forget_derived(const void *owner) {
  change([&](FrozenBuffers &state, Discards &discards) {
    state.discard_derived_if([&](const Key &key) { return key.owner == owner; }, discards);
  });
}

void thaw_context(cl_context context) {
  change([&](FrozenBuffers &state, Discards &discards) {
    state.thaw_if([&](cl_mem, const Frozen &entry) { return entry.context == context; }, discards);
  });
}

void collect_frozen() {
  change([](FrozenBuffers &state, Discards &discards) {
    if (state.frozen.empty())
      return;
    const auto next = state.frozen.upper_bound(state.last_visited);
    state.last_visited = (next == state.frozen.end() ? state.frozen.begin() : next)->first;
    if (is_abandoned(state.last_visited))
      state.thaw(state.last_visited, discards);
  });
}

} // namespace kernelbind::builtins

using namespace kernelbind::builtins;

cl_int kb_freeze_buffer(cl_mem buffer) {
  return guard(__func__, nullptr, [&] { freeze_buffer(buffer); });
}

cl_int kb_thaw_buffer(cl_mem buffer) {
  return guard(__func__, nullptr, [&] {
    require(buffer, "the buffer");
    change([&](FrozenBuffers &state, Discards &discards) { state.thaw(buffer, discards); });
  });
}
