#include "support/printable.hpp"
#include "tool/commands/commands.hpp"

#include <fmt/format.h>
#include <kernelbind/device.hpp>
#include <llvm/Support/JSON.h>

namespace kernelbind::tool {
namespace {

struct Description {
  std::string name;
  std::string kind;
  std::string platform;
  std::string version;
  std::string driver;
  cl_uint compute_units;
  cl_ulong memory;
  bool is_default;
};

std::string text(llvm::StringRef from_driver) {
  const llvm::StringRef trimmed = from_driver.trim();
  return llvm::json::isUTF8(trimmed) ? trimmed.str() : llvm::json::fixUTF8(trimmed);
}

std::vector<Description> describe_devices() {
  const std::vector<kb::device> devices = kb::devices();
  // Only a warning, since the user needs this list to correct the variable.
  cl_device_id chosen = nullptr;
  if (kb_find_device(std::getenv("KERNELBIND_DEVICE"), &chosen) != CL_SUCCESS)
    fmt::print(stderr, "kernelbind: warning: KERNELBIND_DEVICE matches none of these devices\n");
  std::vector<Description> list;
  for (const kb::device &device : devices)
    list.push_back({text(device.name()), device.kind(), text(device.platform_name()),
                    text(device.info<std::string>(CL_DEVICE_VERSION)),
                    text(device.info<std::string>(CL_DRIVER_VERSION)),
                    device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS),
                    device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE), device.handle() == chosen});
  return list;
}

std::string as_json(const std::vector<Description> &devices) {
  std::string out;
  llvm::raw_string_ostream stream(out);
  llvm::json::OStream json(stream, 2);
  const auto write = [&](const Description &device) {
    json.attribute("index", &device - devices.data());
    json.attribute("name", device.name);
    json.attribute("kind", device.kind);
    json.attribute("platform", device.platform);
    json.attribute("opencl_version", device.version);
    json.attribute("driver_version", device.driver);
    json.attribute("compute_units", device.compute_units);
    json.attribute("memory", device.memory);
    json.attribute("default", device.is_default);
  };
  json.object([&] {
    json.attribute("version", 1);
    json.attributeArray("devices", [&] {
      for (const Description &device : devices)
        json.object([&] { write(device); });
    });
  });
  return out + '\n';
}

std::string as_table(const std::vector<Description> &devices) {
  std::vector<support::Row> rows{
      {"INDEX", "KIND", "DEVICE", "PLATFORM", "OPENCL", "UNITS", "MEMORY"}};
  for (const Description &device : devices)
    rows.push_back({fmt::format("{}{}", rows.size() - 1, device.is_default ? " *" : ""),
                    device.kind, device.name, device.platform,
                    llvm::StringRef(device.version).split(' ').second.split(' ').first.str(),
                    std::to_string(device.compute_units),
                    fmt::format("{} MiB", device.memory >> 20)});
  return support::render_columns(rows) +
         "\n* is the default. Set KERNELBIND_DEVICE to an index, a kind or part of a name.\n";
}

} // namespace

int run_devices(const Options &options) {
  if (!options.files.empty())
    throw UsageError(fmt::format("devices takes no argument, but got '{}'", options.files.front()));
  const std::vector<Description> devices = describe_devices();
  fmt::print("{}", options.json ? as_json(devices) : as_table(devices));
  return 0;
}

} // namespace kernelbind::tool
