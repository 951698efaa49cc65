#include "support/printable.hpp"
#include "tool/commands/commands.hpp"

#include <fmt/format.h>
#include <kernelbind/device.hpp>
#include <llvm/Support/JSON.h>

namespace kernelbind::tool {
namespace {

std::string text(llvm::StringRef from_driver) {
  const llvm::StringRef trimmed = from_driver.trim();
  return llvm::json::isUTF8(trimmed) ? trimmed.str() : llvm::json::fixUTF8(trimmed);
}

/// A board that another process holds has no name, and must not hide the other devices.
std::string name_of(const kb::device &device) {
  try {
    return text(device.name());
  } catch (const kb::error &) {
    return "(cannot be opened, and may be in use)";
  }
}

/// Nor does it tell its memory, which is then given as zero.
cl_ulong memory_of(const kb::device &device) {
  cl_ulong bytes = 0;
  clGetDeviceInfo(device.handle(), CL_DEVICE_GLOBAL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
  return bytes;
}

void print_json(const std::vector<kb::device> &devices, cl_device_id chosen) {
  std::string out;
  llvm::raw_string_ostream stream(out);
  llvm::json::OStream json(stream, 2);
  const auto write = [&](const kb::device &device) {
    json.attribute("index", &device - devices.data());
    json.attribute("name", name_of(device));
    json.attribute("kind", std::string(device.kind()));
    json.attribute("platform", text(device.platform_name()));
    json.attribute("opencl_version", text(device.info<std::string>(CL_DEVICE_VERSION)));
    json.attribute("driver_version", text(device.info<std::string>(CL_DRIVER_VERSION)));
    json.attribute("compute_units", device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS));
    json.attribute("memory", memory_of(device));
    json.attribute("default", device.handle() == chosen);
  };
  json.object([&] {
    json.attribute("version", 1);
    json.attributeArray("devices", [&] {
      for (const kb::device &device : devices)
        json.object([&] { write(device); });
    });
  });
  fmt::print("{}\n", out);
}

void print_table(const std::vector<kb::device> &devices, cl_device_id chosen) {
  std::vector<support::Row> rows{
      {"INDEX", "KIND", "DEVICE", "PLATFORM", "OPENCL", "UNITS", "MEMORY"}};
  for (const kb::device &device : devices) {
    const std::string version = text(device.info<std::string>(CL_DEVICE_VERSION));
    rows.push_back({fmt::format("{}{}", rows.size() - 1, device.handle() == chosen ? " *" : ""),
                    device.kind(), name_of(device), text(device.platform_name()),
                    llvm::StringRef(version).split(' ').second.split(' ').first.str(),
                    std::to_string(device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS)),
                    fmt::format("{} MiB", memory_of(device) >> 20)});
  }
  fmt::print("{}\n* is the default. Set KERNELBIND_DEVICE to an index, a kind or part of a name.\n",
             support::render_columns(rows));
}

} // namespace

int run_devices(const Options &options) {
  if (!options.files.empty())
    throw UsageError(fmt::format("devices takes no argument, but got '{}'", options.files.front()));
  const std::vector<kb::device> devices = kb::devices();
  // Only a warning, since the user needs this list to correct the variable.
  cl_device_id chosen = nullptr;
  if (kb_find_device(std::getenv("KERNELBIND_DEVICE"), &chosen) != CL_SUCCESS)
    fmt::print(stderr, "kernelbind: warning: KERNELBIND_DEVICE matches none of these devices\n");
  (options.json ? print_json : print_table)(devices, chosen);
  return 0;
}

} // namespace kernelbind::tool
