#include "builtins/plugins.hpp"

#include "builtins/support.hpp"

#include <dlfcn.h>
#include <kernelbind/builtins.h>

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <set>

namespace kernelbind::builtins {
namespace {

namespace fs = std::filesystem;

struct Added {
  std::mutex mutex;
  std::vector<Plugin> plugins;
};

Plugin checked(const kb_provider *provider) {
  require(provider, "the provider");
  if (provider->version != KB_PROVIDER_VERSION)
    fail(CL_INVALID_VALUE, "the provider has version ", provider->version,
         " of the interface, not ", KB_PROVIDER_VERSION);
  if (!provider->name || !provider->serves || !provider->prepare || !provider->run ||
      !provider->release_plan)
    fail(CL_INVALID_VALUE, "the provider lacks its name or one of its functions");
  return {provider->name, provider, {}};
}

Plugin load(const fs::path &file) {
  try {
    void *library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    void *function = library ? dlsym(library, "kb_get_provider") : nullptr;
    if (!function)
      fail(CL_INVALID_VALUE, dlerror());
    return checked(reinterpret_cast<decltype(&kb_get_provider)>(function)());
  } catch (const Failure &failure) {
    return {file.stem(), nullptr, failure.what()};
  }
}

struct Loaded {
  Loaded() {
    const char *path = secure_getenv("KERNELBIND_PROVIDER_PATH");
    std::vector<std::string> folders = format::split(path ? path : "", ':');
    // The text is in the runtime's library, whereas a function's address may be in the program.
    if (Dl_info runtime{}; dladdr(kb_version(), &runtime) && runtime.dli_fname)
      folders.push_back(fs::path(runtime.dli_fname).parent_path() / "kernelbind/providers");

    for (const std::string &folder : folders) {
      std::set<fs::path> files;
      std::error_code absent;
      for (const fs::directory_entry &file : fs::directory_iterator(folder, absent))
        if (file.path().extension() == ".so")
          files.insert(file);
      for (const fs::path &file : files)
        plugins.push_back(load(file));
    }
  }

  std::vector<Plugin> plugins;
};

} // namespace

std::vector<Plugin> list_plugins() {
  const std::vector<Plugin> &loaded = immortal<Loaded>().plugins;
  Added &added = immortal<Added>();
  const std::lock_guard lock(added.mutex);
  std::vector<Plugin> all = added.plugins;
  for (const Plugin &plugin : loaded)
    if (std::ranges::count(all, plugin.name, &Plugin::name) == 0)
      all.push_back(plugin);
  return all;
}

} // namespace kernelbind::builtins

cl_int kb_add_provider(const kb_provider *provider) {
  using namespace kernelbind::builtins;
  return guard(__func__, nullptr, [&] {
    const Plugin plugin = checked(provider);
    Added &added = immortal<Added>();
    const std::lock_guard lock(added.mutex);
    if (std::ranges::count(added.plugins, plugin.name, &Plugin::name) != 0)
      fail(CL_INVALID_VALUE, "a provider named '", plugin.name, "' has been added already");
    added.plugins.push_back(plugin);
  });
}
