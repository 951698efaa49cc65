// Constant buffers, which are those that kb_freeze_buffer() was called for, and a cache of what
// implementations derive from their contents, such as weights in another layout.
#pragma once

#include <kernelbind/base.h>

#include <memory>
#include <string>
#include <vector>

namespace kernelbind::builtins {

bool is_constant(cl_mem buffer);

std::shared_ptr<void> find_derived(const void *owner, const std::string &key,
                                   const std::vector<cl_mem> &sources,
                                   std::shared_ptr<void> (*make)());

/// The object that `owner` caches under `key` for the `sources`, default-constructed at first use.
/// Null unless all of them are constant. It is dropped when one of them is thawed or released.
template <class Derived>
std::shared_ptr<Derived> derived(const void *owner, const std::string &key,
                                 const std::vector<cl_mem> &sources) {
  return std::static_pointer_cast<Derived>(find_derived(
      owner, key, sources, []() -> std::shared_ptr<void> { return std::make_shared<Derived>(); }));
}

/// Drops all that `owner` caches.
void forget_derived(const void *owner);

/// Thaws the next constant buffer in turn, if its user has released it. Each launch calls this.
void collect_constants();

} // namespace kernelbind::builtins
