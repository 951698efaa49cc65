#include "core/binary/match.hpp"

#include "formats/foreign.hpp"
#include "support/info.hpp"

namespace kernelbind::binary {
namespace {

void expect(bool met, const auto &...meant_for) {
  if (!met)
    throw UnusableBinary(concat("is for ", meant_for...));
}

void verify_spirv(std::string_view module, const DeviceFacts &device) {
  const bool may_ask = device.version >= 210 || device.has_extension("cl_khr_il_program");
  const std::string taken = may_ask ? info<std::string>(device.id, CL_DEVICE_IL_VERSION) : "";
  const size_t newest = taken.rfind("SPIR-V_");
  if (newest == std::string::npos)
    throw UnusableBinary("is SPIR-V, which the device does not take");
  // Some drivers list only their newest version.
  const std::string version = spirv_version(module);
  if (!contains(taken, version) && version > taken.substr(newest, version.size()))
    throw UnusableBinary(concat("is ", version, ", and the device takes ", taken));
}

void verify_driver(const Record &record, const DeviceFacts &device) {
  expect(record.platform == device.platform_name &&
             (record.device.empty() || record.device == device.name),
         record.device.empty() ? "" : record.device + " on ", record.platform);
  const auto driver = info<std::string>(device.id, CL_DRIVER_VERSION);
  expect(record.driver.empty() || record.driver == driver, "driver ", record.driver,
         ", and the device's is ", driver);
}

/// The runtime names a board's device "BOARD : description".
void verify_intel_fpga(const Record &record, const DeviceFacts &device) {
  const std::string &platform = device.platform_name;
  const bool is_intel = contains(platform, "Intel(R) FPGA") || contains(platform, "Altera");
  const bool emulates = contains(platform, "Emulation") || contains(device.name, "EmulatorDevice");
  expect(is_intel && emulates == record.is_emulation,
         record.is_emulation ? "Intel's FPGA emulator" : "an Intel FPGA board");
  // The simulator stands for any board, and itself refuses a binary that was not made for it.
  const bool simulates = device.name.starts_with("SimulatorDevice");
  expect(emulates || simulates || record.board.empty() ||
             device.name.starts_with(record.board + ' '),
         "the board ", record.board);
}

/// "xilinx_u200_" of a platform's or a device's name, which differ in their later parts.
std::string_view xilinx_card(std::string_view name) {
  constexpr std::string_view prefix = "xilinx_";
  return name.starts_with(prefix) ? name.substr(0, name.find('_', prefix.size()) + 1) : "";
}

void verify_xilinx(const Record &record, const DeviceFacts &device) {
  expect(contains(device.platform_name, "Xilinx"), "a Xilinx device");
  const std::string_view built = xilinx_card(record.board), present = xilinx_card(device.name);
  expect(built.empty() || present.empty() || built == present, "the platform ", record.board);
}

} // namespace

void verify_meant_for(const Contents &binary, const DeviceFacts &device) {
  const Record &record = binary.record;
  if (record.is_object && record.target != target::device)
    throw UnusableBinary(concat("can be linked only into the target ", record.target));
  if (record.target == target::spirv)
    verify_spirv(binary.payload, device);
  else if (record.target == target::ptx)
    expect(contains(device.platform_name, "NVIDIA"), "an NVIDIA GPU");
  else if (record.target == target::device)
    verify_driver(record, device);
  else if (record.target == target::intel_fpga)
    verify_intel_fpga(record, device);
  else if (record.target == target::xilinx)
    verify_xilinx(record, device);
  else // Only a driver can judge a foreign format that is not known here.
    expect(binary.is_foreign, "the target '", record.target, "', which this runtime does not know");
}

int preference(const Record &record) {
  if (record.target == target::spirv)
    return 3;
  if (record.target.empty())
    return 2;
  return record.target == target::ptx ? 1 : 0;
}

} // namespace kernelbind::binary
