// Where a kernel's accesses fall, as far as that is proved.
#pragma once

#include "formats/bounds/formula.hpp"
#include "ir/type.hpp"

#include <string_view>

namespace kernelbind::ir {

/// Why an access has no formula.
enum class Obstacle {
  Data,
  FloatingPoint,
  AddressTaken,
  Loop,
  Device,
  Call,
  Construct,
  Pointer,
  Undefined,
  Size,
  Language,
  NoBody
};

/// In the order of Obstacle.
inline constexpr std::array<std::string_view, 12> obstacle_texts{
    "it depends on data in memory",
    "it depends on floating-point values",
    "it depends on a private array, or a variable whose address is taken",
    "it depends on a loop that is not counted",
    "the macros of a device or a binary may change the code",
    "it depends on a function that is not followed",
    "the code has goto, assembly or a vendor's extension",
    "it goes through a pointer that is not followed",
    "it depends on a value that is undefined or too large",
    "the code is too large",
    "the code is C++, or for a 32-bit device",
    "the body was not read"};

/// Accesses of one target that have no formula.
struct Gap {
  std::uint32_t target = 0; ///< As bounds::Access::target.
  bool is_write = false;
  Obstacle obstacle = Obstacle::Data;
  Location location; ///< Of the first.
};

struct Bounds {
  /// An access whose offset is unknown is there for the case of a null buffer, and is a gap too.
  bounds::Formulas formulas;
  std::vector<Gap> gaps;
};

} // namespace kernelbind::ir
