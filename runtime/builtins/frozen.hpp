// Buffers that the user has promised not to change, and what has been made of them.
#pragma once

#include <kernelbind/base.h>

#include <memory>
#include <string>
#include <vector>

namespace kernelbind::builtins {

bool is_frozen(cl_mem buffer);

/// What `owner` keeps under `key` for these buffers, from `make` at first. Null unless all are
/// frozen. It is let go when one of them is thawed or released.
std::shared_ptr<void> find_derived(const void *owner, const std::string &key,
                                   const std::vector<cl_mem> &sources,
                                   std::shared_ptr<void> (*make)());

template <class Derived>
std::shared_ptr<Derived> derived(const void *owner, const std::string &key,
                                 const std::vector<cl_mem> &sources) {
  return std::static_pointer_cast<Derived>(find_derived(
      owner, key, sources, []() -> std::shared_ptr<void> { return std::make_shared<Derived>(); }));
}

void forget_derived(const void *owner);

void thaw_context(cl_context context);

/// Looks at the next frozen buffer in turn, and lets go of it if its user has.
void collect_frozen();

} // namespace kernelbind::builtins
