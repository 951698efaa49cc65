// The parts of `kernelbind builtins`.
#pragma once

#include "registry/registry.hpp"
#include "tool/options/options.hpp"

#include <kernelbind/queue.hpp>

namespace kernelbind::tool {

struct ListedDevice {
  std::size_t index; ///< As `kernelbind devices` has it.
  std::string name;
  std::vector<std::string> own_builtins;
  kb::queue queue;
};

/// The device that `selector` chooses, or else all. Throws if there is none.
std::vector<ListedDevice> open_devices(const std::optional<std::string> &selector);
void print_devices(const std::vector<ListedDevice> &devices);

using Selections = std::vector<registry::Selection>;
int list_builtins(const Options &options, const registry::Registry &registry,
                  const Selections &selections);
int show_builtins(const Options &options, const registry::Registry &registry,
                  const Selections &selections);
int verify_builtins(const Options &options, const registry::Registry &registry,
                    const Selections &selections);

} // namespace kernelbind::tool
