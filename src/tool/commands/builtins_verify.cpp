// `kernelbind builtins verify`.
#include "emit/tables/loaded.hpp"
#include "registry/entry_program.hpp"
#include "support/printable.hpp"
#include "tool/commands/builtins.hpp"

#include <fmt/format.h>
#include <kernelbind/builtins.h>

#include <algorithm>

namespace kernelbind::tool {
namespace {

/// Prints each row as it comes, since compiling takes long and a wrong kernel may crash.
struct Table {
  std::size_t name_width = 0;
  std::string entry = "ENTRY", device = "DEVICE";
  std::size_t rows = 0, failures = 0;

  void print(std::string_view implementation, std::string_view calls, std::string_view error,
             std::string_view result) const {
    fmt::print("{:{}}  {:6}  {:16}  {:>5}  {:>5}  {}\n", entry, name_width, device,
               support::printable(implementation), calls, error, support::printable_lines(result));
    std::fflush(stdout);
  }

  static void add(void *self, const kb_verdict *verdict) {
    Table &table = *static_cast<Table *>(self);
    ++table.rows;
    table.failures += !verdict->passed;
    const bool is_reference = verdict->implementation == std::string_view("semantics");
    table.print(verdict->implementation, std::to_string(verdict->calls),
                verdict->passed && !is_reference ? fmt::format("{:.2f}", verdict->error) : "",
                verdict->passed ? "ok" : fmt::format("MISMATCH: {}", verdict->message));
  }
};

} // namespace

int verify_builtins(const Options &options, const registry::Registry &registry,
                    const Selections &selections) {
  const std::vector<ListedDevice> devices = open_devices(options.device);
  print_devices(devices);
  fmt::print("\n");
  Table table;
  for (const registry::Selection &selection : selections)
    table.name_width = std::max(table.name_width, selection.name.size());
  table.print("IMPLEMENTATION", "CALLS", "ERROR", "RESULT");

  for (const registry::Selection &selection : selections) {
    const emit::LoadedModule loaded({"builtins", {registry::read_program(registry, selection)}});
    table.entry = selection.name;
    for (const ListedDevice &device : devices) {
      table.device = std::to_string(device.index);
      const std::size_t failures = table.failures;
      const cl_int status =
          kb_verify_builtin(loaded.first_kernel(), device.queue.handle(),
                            options.implementation ? options.implementation->c_str() : nullptr,
                            options.seed.value_or(1), Table::add, &table);
      if (table.failures == failures)
        kb::detail::check(status);
    }
  }
  if (table.rows == 0)
    throw std::runtime_error("these entries and devices have no such implementation to verify");
  fmt::print("\n{} of {} agree with the reference kernel. ERROR is the largest, as a share of the "
             "tolerance.\n",
             table.rows - table.failures, table.rows);
  return table.failures == 0 ? 0 : 1;
}

} // namespace kernelbind::tool
