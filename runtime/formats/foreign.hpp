// What the bytes of a binary that kernelbind did not make tell about it.
#pragma once

#include "formats/record.hpp"

#include <cstdint>

namespace kernelbind::binary {

/// The target is empty for a format that is not known. Throws UnusableBinary if the format shows
/// damage.
Record identify_foreign(std::string_view bytes);

struct SpirvInstruction {
  std::uint32_t opcode;
  std::string_view operands;
};

/// Throws UnusableBinary if the module ends inside an instruction.
std::vector<SpirvInstruction> spirv_instructions(std::string_view module);

/// As a device lists it: "SPIR-V_1.0".
std::string spirv_version(std::string_view module);

} // namespace kernelbind::binary
