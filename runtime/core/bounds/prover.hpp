// Decides whether one launch is certain to make an access outside of its memory.
#pragma once

#include "core/bounds/search.hpp"
#include "support/parameter_kinds.hpp"

#include <kernelbind/abi.h>

#include <cstring>
#include <span>

namespace kernelbind::bounds {

/// The size of memory that exists, where the size is not known or does not matter.
inline constexpr size_t unmeasured = SIZE_MAX;

struct Ranges {
  kb_range global, local, offset;
};

struct Launch {
  const Ranges &ranges;
  const kb_arg *args;
  /// The bytes of each target. Zero is a null buffer.
  std::span<const size_t> sizes;
};

/// An integer in an argument.
struct Scalar {
  std::uint32_t parameter, offset, bytes;

  static Scalar of(const Term &argument) {
    return {argument.operands[0], argument.operands[1], argument.type.bits / 8U};
  }
  bool operator==(const Scalar &) const = default;
  /// Without its sign extended.
  std::uint64_t bits_in(const auto *args) const {
    const auto *place = static_cast<const char *>(unpacked(args[parameter]).value) + offset;
    const auto read = [&](auto value) { return std::memcpy(&value, place, sizeof value), value; };
    if (bytes == 4) [[likely]]
      return read(std::uint32_t{});
    return bytes == 8   ? read(std::uint64_t{})
           : bytes == 2 ? read(std::uint16_t{})
                        : read(std::uint8_t{});
  }
};

class Prover {
public:
  struct Rules {
    bool refuses_reads;
    /// Whether a driver that chooses the local size must choose one that divides the global size.
    bool has_uniform_groups;
    size_t most_group_items;
  };

  Prover(const kb_kernel &kernel, Formulas formulas, Rules rules);

  const Formulas &formulas() const { return formulas_; }
  /// Whether an access is refused for passing an end, and not just for a null buffer.
  bool is_bounded(const Access &access) const { return access.is_write || rules_.refuses_reads; }

  /// Throws if the launch is proved to overrun. Otherwise it returns the scalars on which that
  /// depends.
  const std::vector<Scalar> &check(const Launch &launch);

private:
  struct Overrun {
    std::int64_t offset;
    Interval side; ///< All offsets that are wrong in the same way.
    kb_range local;
  };

  bool has_invalid_groups(const Ranges &ranges) const;
  std::optional<Overrun> find_overrun(Search &search, const Access &access, const Launch &launch,
                                      const kb_range &local);
  std::optional<Overrun> find_in_all_groups(Search &search, const Access &access,
                                            const Launch &launch);
  std::optional<std::int64_t> find(Search &search, std::optional<Interval> wanted);
  [[noreturn]] void refuse(Search &search, const Access &access, const Launch &launch,
                           Overrun overrun) const;

  const kb_kernel &kernel_;
  Formulas formulas_;
  Rules rules_;
  /// One for each access, made when it is first needed.
  std::vector<std::optional<Search>> searches_;
  std::vector<Scalar> scalars_; ///< of the last check
  /// Whether the last search needed its guard.
  bool used_guard_ = false;
  /// The terms that may yet be computed in long searches. It keeps a kernel whose formulas are
  /// hard, and whose arguments keep changing, from slowing every launch.
  std::int64_t credit_;
};

} // namespace kernelbind::bounds
