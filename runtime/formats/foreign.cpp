#include "formats/foreign.hpp"

#include "support/bytes.hpp"
#include "support/strings.hpp"

namespace kernelbind::binary {
namespace {

constexpr std::size_t spirv_header_size = 20;
constexpr std::uint32_t spirv_function_end = 56;
/// Of the length of the whole file, in XRT's struct axlf.
constexpr std::size_t xclbin_length_offset = 304;

[[noreturn]] void refuse_short() { throw UnusableBinary("is damaged: it is cut short"); }

Record record_for(std::string_view kind, std::string_view platform = "") {
  Record record;
  record.target = kind;
  record.platform = platform;
  return record;
}

bool is_ptx(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 4096);
  return contains(start, ".version ") && contains(start, ".target sm_");
}

/// By the names of its sections. Intel's CPU runtime and its FPGA emulator share a format, and each
/// takes the other's binary and then hangs: only the triple of the code tells them apart.
Record identify_elf(std::string_view bytes) {
  const bool is_aocx = contains(bytes, ".acl.board");
  if (!is_aocx && !contains(bytes, ".ocl.meta"))
    return {};
  if (!is_aocx && !contains(bytes, "-intelfpga"))
    return record_for(target::device, "Intel(R) OpenCL");
  Record record = record_for(target::intel_fpga);
  record.is_emulation = !is_aocx || contains(bytes, "emulator_object");
  return record;
}

} // namespace

std::vector<SpirvInstruction> spirv_instructions(std::string_view module) {
  if (module.size() <= spirv_header_size || module.size() % 4 != 0)
    refuse_short();
  std::vector<SpirvInstruction> instructions;
  for (module.remove_prefix(spirv_header_size); !module.empty();) {
    const std::size_t size = 4 * number_in(module.substr(2, 2));
    if (size == 0 || size > module.size())
      refuse_short();
    instructions.push_back(
        {static_cast<std::uint32_t>(number_in(module.substr(0, 2))), module.substr(4, size - 4)});
    module.remove_prefix(size);
  }
  return instructions;
}

std::string spirv_version(std::string_view module) {
  if (module.size() < spirv_header_size)
    refuse_short();
  return "SPIR-V_" + std::to_string(number_in(module.substr(6, 1))) + '.' +
         std::to_string(number_in(module.substr(5, 1)));
}

Record identify_foreign(std::string_view bytes) {
  if (bytes.starts_with("\x03\x02\x23\x07")) {
    if (spirv_instructions(bytes).back().opcode != spirv_function_end)
      refuse_short();
    return record_for(target::spirv);
  }
  if (bytes.starts_with("xclbin2")) {
    if (bytes.size() < xclbin_length_offset + 8 ||
        number_in(bytes.substr(xclbin_length_offset, 8)) > bytes.size())
      refuse_short();
    return record_for(target::xilinx);
  }
  if (bytes.starts_with("poclbin"))
    return record_for(target::device, "Portable Computing Language");
  if (bytes.starts_with("\177ELF"))
    return identify_elf(bytes);
  return is_ptx(bytes) ? record_for(target::ptx) : Record();
}

} // namespace kernelbind::binary
