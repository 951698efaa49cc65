#include "core/program/tables.hpp"

#include "support/error.hpp"
#include "support/immortal.hpp"

#include <atomic>
#include <cstring>
#include <map>
#include <mutex>

namespace kernelbind {
namespace {

struct Collisions {
  std::mutex mutex;
  /// For each hidden module, by its own extension: the module that its library got instead.
  std::map<const kb_module_extension *, const kb_module *> replaced;
};

std::atomic<bool> has_ever_collided = false;

} // namespace

void check_no_collision(const kb_module &module) {
  if (!has_ever_collided)
    return;
  Collisions &collisions = immortal<Collisions>();
  const std::lock_guard lock(collisions.mutex);
  for (const auto &[hidden, used] : collisions.replaced)
    if (used == &module)
      fail(CL_INVALID_PROGRAM, "two libraries have different code in module '", module.name,
           "' under the same symbols: generate each with an --owner of its own");
}

} // namespace kernelbind

using namespace kernelbind;

void kb_load_module(const kb_module *module, const kb_module_extension *own) {
  const auto *used = static_cast<const kb_module_extension *>(module->extension);
  if (std::strcmp(used->digest, own->digest) == 0)
    return;
  guard(__func__, [&] {
    Collisions &collisions = immortal<Collisions>();
    const std::lock_guard lock(collisions.mutex);
    collisions.replaced.emplace(own, module);
    has_ever_collided = true;
  });
  kb_release_module(module); // A kernel that has run before is launched without the check.
}

void kb_unload_module(const kb_module *module, const kb_module_extension *own) {
  // Tables that are another library's stay in use.
  if (module->extension == own)
    return kb_unregister_module(module);
  Collisions &collisions = immortal<Collisions>();
  const std::lock_guard lock(collisions.mutex);
  collisions.replaced.erase(own);
}
