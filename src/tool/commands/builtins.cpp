// `kernelbind builtins`.
#include "emit/tables/loaded.hpp"
#include "ir/spelling.hpp"
#include "registry/entry_program.hpp"
#include "support/printable.hpp"
#include "support/strings.hpp"
#include "tool/commands/commands.hpp"

#include <fmt/format.h>
#include <kernelbind/builtins.hpp>
#include <kernelbind/queue.hpp>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace kernelbind::tool {
namespace {

struct ListedDevice {
  std::size_t index; ///< As `kernelbind devices` has it.
  std::string name;
  std::vector<std::string> own_builtins;
  kb::queue queue;
};

/// The device that `selector` chooses, or else all. Throws if there is none.
std::vector<ListedDevice> open_devices(const std::optional<std::string> &selector) {
  cl_device_id only = nullptr;
  if (selector)
    kb::detail::check(kb_find_device(selector->c_str(), &only));
  std::vector<ListedDevice> opened;
  for (std::size_t index = 0; const kb::device &device : kb::devices()) {
    try {
      if (!only || device.handle() == only)
        opened.push_back({index, support::printable(device.name()),
                          split(device.info<std::string>(CL_DEVICE_BUILT_IN_KERNELS), ';'),
                          kb::queue(device)});
    } catch (const kb::error &error) {
      if (only || error.status() != CL_DEVICE_NOT_AVAILABLE)
        throw;
      fmt::print(stderr, "kernelbind: warning: device {} cannot be opened, and may be in use\n",
                 index);
    }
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

using Selections = std::vector<registry::Selection>;
using Implementations = std::vector<kb::implementation>;

constexpr const char *status_names[] = {"chosen", "on request", "unavailable", "unsuited"};

/// Entries can be listed without a driver, so a lack of devices is only a warning.
std::vector<ListedDevice> devices_if_any(const Options &options) {
  try {
    return open_devices(options.device);
  } catch (const kb::error &error) {
    if (options.device)
      throw;
    fmt::print(stderr, "kernelbind: warning: {}\n", support::printable_lines(error.what()));
    return {};
  }
}

std::vector<Implementations> implementations_on(const std::vector<ListedDevice> &devices,
                                                const registry::Registry &registry,
                                                const registry::Selection &selection) {
  const format::Entry &entry = selection.entry->manifest;
  const bool needs_signature = std::ranges::any_of(devices, [&](const ListedDevice &device) {
    return std::ranges::count(device.own_builtins, entry.name) != 0 ||
           std::ranges::find_first_of(entry.aliases, device.own_builtins) != entry.aliases.end();
  });
  const emit::LoadedModule loaded({"builtins",
                                   {needs_signature ? registry::read_program(registry, selection)
                                                    : registry::outline_program(selection)}});
  std::vector<Implementations> lists;
  for (const ListedDevice &device : devices)
    lists.push_back(kb::implementations(loaded.first_kernel(), device.queue));
  return lists;
}

std::string summarise(const Implementations &implementations) {
  std::vector<std::string> names;
  for (const kb::implementation &each : implementations)
    if (each.status == KB_IMPLEMENTATION_CHOSEN)
      names.emplace_back(each.name);
    else if (each.status == KB_IMPLEMENTATION_ON_REQUEST)
      names.push_back(fmt::format("({})", each.name));
    else if (each.status == KB_IMPLEMENTATION_UNAVAILABLE)
      names.push_back(fmt::format("[{}]", each.name));
  return support::printable(joined(names, " "));
}

std::string parameter_list(const ir::Program &program) {
  std::vector<std::string> parameters;
  for (const ir::Parameter &parameter : program.kernels[0].parameters)
    parameters.push_back(
        fmt::format("{}{} {}{}", parameter.declared_access == ir::Access::Read ? "const " : "",
                    ir::spelling(std::get<ir::Scalar>(program.types[parameter.type].shape)),
                    parameter.kind == ir::ParameterKind::Value ? "" : "*", parameter.name));
  return joined(parameters);
}

std::vector<std::string> values_of(const registry::Entry &entry, std::string_view key) {
  std::vector<std::string> values;
  for (const format::Directive &directive : entry.directives)
    if (directive.key == key)
      values.push_back(directive.value);
  return values;
}

void print_markdown(const registry::Registry &registry, const Selections &selections) {
  fmt::print("| Entry, and its aliases | What it does | Parameters | Range |\n|---|---|---|---|\n");
  for (const registry::Selection &selection : selections) {
    const format::Entry &entry = selection.entry->manifest;
    std::string names = fmt::format("`{}`", entry.name);
    for (const std::string &alias : entry.aliases)
      names += fmt::format(", `{}`", alias);
    fmt::print("| {} | {} | `{}` | `{}` |\n", names, support::printable(entry.summary),
               parameter_list(registry::read_program(registry, selection)),
               support::printable(values_of(*selection.entry, "range").at(0)));
  }
}

llvm::json::Value json_of(const format::Entry &entry, const std::vector<ListedDevice> &devices,
                          const std::vector<Implementations> &lists) {
  llvm::json::Array served;
  for (std::size_t index = 0; index < devices.size(); ++index)
    for (const kb::implementation &each : lists[index])
      served.push_back(llvm::json::Object{{"device", devices[index].index},
                                          {"name", support::printable(each.name)},
                                          {"way", each.way},
                                          {"status", status_names[each.status]},
                                          {"note", support::printable(each.note)}});
  return llvm::json::Object{{"name", entry.name},
                            {"aliases", entry.aliases},
                            {"summary", support::printable(entry.summary)},
                            {"implementations", std::move(served)}};
}

/// Breaks a paragraph at spaces, so that it fits a terminal.
void print_field(std::string_view label, const std::string &text) {
  constexpr std::size_t indent = 12, width = 100;
  std::string line = fmt::format("  {:{}}", label, indent - 3);
  for (const std::string &word : split(support::printable(text), ' ')) {
    if (line.size() >= indent && line.size() + word.size() >= width)
      fmt::print("{}\n", std::exchange(line, std::string(indent - 1, ' ')));
    line += ' ' + word;
  }
  fmt::print("{}\n", line);
}

int list_builtins(const Options &options, const registry::Registry &registry,
                  const Selections &selections) {
  if (options.markdown) {
    print_markdown(registry, selections);
    return 0;
  }
  const std::vector<ListedDevice> devices = devices_if_any(options);
  llvm::json::Array entries;
  std::vector<support::Row> rows{{"ENTRY"}};
  for (const ListedDevice &device : devices)
    rows[0].push_back(fmt::format("DEVICE {}", device.index));
  for (const registry::Selection &selection : selections) {
    const std::vector<Implementations> lists = implementations_on(devices, registry, selection);
    if (options.json)
      entries.push_back(json_of(selection.entry->manifest, devices, lists));
    rows.push_back({selection.name});
    for (const Implementations &list : lists)
      rows.back().push_back(summarise(list));
  }
  if (options.json) {
    const llvm::json::Value all =
        llvm::json::Object{{"version", 1}, {"entries", std::move(entries)}};
    fmt::print("{}\n", llvm::formatv("{0:2}", all).str());
    return 0;
  }
  fmt::print("{}\n", support::render_columns(rows));
  print_devices(devices);
  if (!devices.empty())
    fmt::print(
        "\nA call goes to the first that takes its arguments. (NAME) serves only on request, "
        "and [NAME]\ncannot serve; 'kernelbind builtins show ENTRY' says why.\n");
  return 0;
}

int show_builtins(const Options &options, const registry::Registry &registry,
                  const Selections &selections) {
  const std::vector<ListedDevice> devices = devices_if_any(options);
  for (const registry::Selection &selection : selections) {
    const registry::Entry &entry = *selection.entry;
    const std::string parameters = parameter_list(registry::read_program(registry, selection));
    fmt::print("{}: {}\n", entry.manifest.name, support::printable(entry.manifest.summary));
    print_field("file", entry.path);
    print_field("takes", parameters);
    for (const char *key :
         {"alias", "detail", "range", "let", "require", "length", "in-place", "tolerance", "body"})
      for (const std::string &value : values_of(entry, key))
        print_field(key, value);

    const std::vector<Implementations> lists = implementations_on(devices, registry, selection);
    for (std::size_t index = 0; index < devices.size(); ++index) {
      std::vector<support::Row> rows;
      for (const kb::implementation &each : lists[index])
        rows.push_back({support::printable(each.name), each.way, status_names[each.status],
                        support::printable(each.note)});
      fmt::print("\n  Device {}: {}\n{}", devices[index].index, devices[index].name,
                 support::render_columns(rows, "    "));
    }
    fmt::print("\n");
    for (std::string_view text = entry.text; !text.empty();)
      if (const std::string_view line = take_until(text, '\n');
          !line.starts_with("//") && !line.starts_with("#line") && !line.empty())
        fmt::print("  {}\n", support::printable(line));
    if (&selection != &selections.back())
      fmt::print("\n");
  }
  return 0;
}

/// Prints each row as it comes, since compiling takes long and a wrong kernel may crash.
struct VerdictTable {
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
    VerdictTable &table = *static_cast<VerdictTable *>(self);
    ++table.rows;
    table.failures += !verdict->passed;
    const bool is_reference = verdict->implementation == std::string_view("semantics");
    table.print(verdict->implementation, std::to_string(verdict->calls),
                verdict->passed && !is_reference ? fmt::format("{:.2f}", verdict->error) : "",
                verdict->passed ? "ok" : fmt::format("MISMATCH: {}", verdict->message));
  }
};

int verify_builtins(const Options &options, const registry::Registry &registry,
                    const Selections &selections) {
  const std::vector<ListedDevice> devices = open_devices(options.device);
  print_devices(devices);
  fmt::print("\n");
  VerdictTable table;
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
                            options.seed.value_or(1), VerdictTable::add, &table);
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

} // namespace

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
