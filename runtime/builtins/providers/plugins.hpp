// The library providers of the process.
#pragma once

#include <kernelbind/provider.h>

#include <string>
#include <vector>

namespace kernelbind::builtins {

struct Plugin {
  std::string name;
  const kb_provider *provider = nullptr;
  std::string failure; ///< Why there is no provider.
};

/// Those of kb_add_provider(), of KERNELBIND_PROVIDER_PATH, then of the installation. The first
/// call loads them.
std::vector<Plugin> list_plugins();

} // namespace kernelbind::builtins
