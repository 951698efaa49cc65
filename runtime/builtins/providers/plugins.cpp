#include "builtins/providers/plugins.hpp"

#include "os/file.hpp"
#include "os/library.hpp"
#include "os/process.hpp"
#include "support/error.hpp"
#include "support/immortal.hpp"

#include <kernelbind/builtins.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace kernelbind::builtins {
namespace {

namespace fs = std::filesystem;

struct Added : std::vector<Plugin> {};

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
    void *function = os::load_function(file, "kb_get_provider");
    return checked(reinterpret_cast<decltype(&kb_get_provider)>(function)());
  } catch (const std::runtime_error &failure) {
    return {file.stem().string(), nullptr, failure.what()};
  }
}

struct Loaded {
  Loaded() {
    std::vector<std::string> folders = os::trusted_folders("KERNELBIND_PROVIDER_PATH");
    // The version's text is in the runtime's library. A function's address may be in the program.
    if (const fs::path runtime = os::library_holding(kb_version()); !runtime.empty())
      folders.push_back((runtime.parent_path() / "kernelbind/providers").string());

    for (const std::string &folder : folders) {
      const fs::path path = os::to_path(trimmed(folder));
      std::set<fs::path> files;
      std::error_code absent;
      for (const std::string &name : os::names_in(path, absent))
        if (os::to_path(name).extension() == os::library_extension)
          files.insert(path / os::to_path(name));
      for (const fs::path &file : files)
        plugins.push_back(load(file));
    }
  }

  std::vector<Plugin> plugins;
};

} // namespace

std::vector<Plugin> list_plugins() {
  const std::vector<Plugin> &loaded = immortal<Loaded>().plugins;
  std::vector<Plugin> all = *Locked<Added>();
  for (const Plugin &plugin : loaded)
    if (std::ranges::count(all, plugin.name, &Plugin::name) == 0)
      all.push_back(plugin);
  return all;
}

} // namespace kernelbind::builtins

cl_int kb_add_provider(const kb_provider *provider) {
  using namespace kernelbind;
  using namespace kernelbind::builtins;
  return guard(__func__, [&] {
    const Plugin plugin = checked(provider);
    const Locked<Added> added;
    if (std::ranges::count(*added, plugin.name, &Plugin::name) != 0)
      fail(CL_INVALID_VALUE, "a provider named '", plugin.name, "' has been added already");
    added->push_back(plugin);
  });
}
