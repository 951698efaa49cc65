#include "builtins/buffers/constants.hpp"

#include "support/immortal.hpp"
#include "support/info.hpp"
#include "support/ref.hpp"

#include <kernelbind/builtins.h>

#include <algorithm>
#include <map>

namespace kernelbind::builtins {
namespace {

struct DerivedKey {
  const void *owner;
  std::vector<cl_mem> sources;
  std::string name;
  auto operator<=>(const DerivedKey &) const = default;
};

/// The reference stops the driver from reusing the handle for another buffer. A destructor callback
/// would not do: NVIDIA's driver reuses the handle before it calls that.
struct Constant {
  Ref<cl_mem> reference;
  cl_context context;
};

/// Entries are removed by moving them to a second object, to be destroyed after unlocking.
struct Constants {
  std::map<cl_mem, Constant> buffers;
  std::map<DerivedKey, std::shared_ptr<void>> derived;
  cl_mem last_visited = nullptr;

  void remove_derived_if(auto condition, Constants &removed) {
    for (auto next = derived.begin(); next != derived.end();)
      if (const auto entry = next++; condition(entry->first))
        removed.derived.insert(derived.extract(entry));
  }

  void thaw(cl_mem buffer, Constants &removed) {
    removed.buffers.insert(buffers.extract(buffer));
    remove_derived_if(
        [&](const DerivedKey &key) { return std::ranges::count(key.sources, buffer) != 0; },
        removed);
  }

  void thaw_if(auto condition, Constants &removed) {
    for (auto next = buffers.begin(); next != buffers.end();)
      if (const auto &[buffer, entry] = *next++; condition(buffer, entry))
        thaw(buffer, removed);
  }
};

/// Whether ours is the only reference left.
bool is_abandoned(cl_mem buffer) {
  cl_uint references = 0;
  clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof references, &references, nullptr);
  return references == 1;
}

void thaw_context(const kb_module *, cl_context context) {
  Constants removed;
  Locked<Constants>()->thaw_if(
      [&](cl_mem, const Constant &entry) { return entry.context == context; }, removed);
}

void thaw_abandoned(cl_device_id) {
  Constants removed;
  Locked<Constants>()->thaw_if([](cl_mem buffer, const Constant &) { return is_abandoned(buffer); },
                               removed);
}

} // namespace

bool is_constant(cl_mem buffer) { return Locked<Constants>()->buffers.contains(buffer); }

std::shared_ptr<void> find_derived(const void *owner, const std::string &key,
                                   const std::vector<cl_mem> &sources,
                                   std::shared_ptr<void> (*make)()) {
  const Locked<Constants> state;
  if (!std::ranges::all_of(sources, [&](cl_mem source) { return state->buffers.contains(source); }))
    return nullptr;
  std::shared_ptr<void> &slot = state->derived[{owner, sources, key}];
  if (!slot)
    slot = make();
  return slot;
}

void forget_derived(const void *owner) {
  Constants removed;
  Locked<Constants>()->remove_derived_if([&](const DerivedKey &key) { return key.owner == owner; },
                                         removed);
}

void collect_constants() {
  Constants removed;
  const Locked<Constants> state;
  if (state->buffers.empty())
    return;
  const auto next = state->buffers.upper_bound(state->last_visited);
  state->last_visited = (next == state->buffers.end() ? state->buffers.begin() : next)->first;
  if (is_abandoned(state->last_visited))
    state->thaw(state->last_visited, removed);
}

} // namespace kernelbind::builtins

using namespace kernelbind;
using namespace kernelbind::builtins;

cl_int kb_freeze_buffer(cl_mem buffer) {
  return guard(__func__, [&] {
    require(buffer, "the buffer");
    static std::once_flag once;
    std::call_once(once, [] {
      check(kb_watch_releases(thaw_context));
      check(kb_watch_switches(thaw_abandoned));
    });
    const auto context = info<cl_context>(buffer, CL_MEM_CONTEXT);
    Constant entry{retain(buffer), context};
    thaw_abandoned(nullptr);
    Locked<Constants>()->buffers.try_emplace(buffer, std::move(entry));
  });
}

cl_int kb_thaw_buffer(cl_mem buffer) {
  return guard(__func__, [&] {
    require(buffer, "the buffer");
    Constants removed;
    Locked<Constants>()->thaw(buffer, removed);
  });
}
