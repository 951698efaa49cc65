#include "tool/commands/builtins.hpp"

#include "support/printable.hpp"
#include "support/strings.hpp"
#include "tool/commands/commands.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kernelbind::tool {

std::vector<ListedDevice> open_devices(const std::optional<std::string> &selector) {
  cl_device_id only = nullptr;
  if (selector)
    kb::detail::check(kb_find_device(selector->c_str(), &only));
  std::vector<ListedDevice> opened;
  for (std::size_t index = 0; const kb::device &device : kb::devices()) {
    if (!only || device.handle() == only)
      opened.push_back({index, support::printable(device.name()),
                        split(device.info<std::string>(CL_DEVICE_BUILT_IN_KERNELS), ';'),
                        kb::queue(device)});
    ++index;
  }
  if (opened.empty())
    throw kb::error(CL_DEVICE_NOT_FOUND, "there is no OpenCL device");
  return opened;
}

void print_devices(const std::vector<ListedDevice> &devices) {
  for (const ListedDevice &device : devices)
    fmt::print("Device {}: {}\n", device.index, device.name);
}

int run_builtins(const Options &options) {
  const std::string action = options.files.empty() ? "" : options.files.front();
  const auto run = action == "list"     ? list_builtins
                   : action == "show"   ? show_builtins
                   : action == "verify" ? verify_builtins
                                        : nullptr;
  if (!run)
    throw UsageError("builtins takes list, show NAME or verify");
  std::vector<std::string> names(options.files.begin() + 1, options.files.end());
  names.insert(names.end(), options.builtins.begin(), options.builtins.end());
  if (names.empty() && action == "show")
    throw UsageError("builtins show needs the name of an entry");
  if ((options.json || options.markdown) && action != "list")
    throw UsageError("only builtins list takes --json and --markdown");
  if ((options.seed || options.implementation) && action != "verify")
    throw UsageError("only builtins verify takes --seed and --implementation");
  if (names.empty())
    names.emplace_back("*");
  const registry::Registry registry(options.registries);
  return run(options, registry, registry.select(names));
}

} // namespace kernelbind::tool
