// Kernels that a layer serves, through <kernelbind/layer.h>.
#pragma once

#include "support/error.hpp"

#include <kernelbind/layer.h>

namespace kernelbind {

/// Null for an ordinary kernel.
inline const kb_server *server_of(const kb_kernel &kernel) {
  const auto *extension = static_cast<const kb_kernel_extension *>(kernel.extension);
  return extension ? extension->server : nullptr;
}

bool is_served(const kb_module &module, uint32_t program);

/// Tells the watchers of kb_watch_releases(). No lock may be held.
void announce_release(const kb_module *module, cl_context context);

} // namespace kernelbind
