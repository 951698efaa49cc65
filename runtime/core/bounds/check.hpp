// The check before a launch. It remembers launches that passed, so that most need no proof.
#pragma once

#include "core/bounds/prover.hpp"
#include "support/parameter_kinds.hpp"

#include <memory>

namespace kernelbind::bounds {

class Check {
public:
  /// Null if the kernel has nothing to check on this device, or KERNELBIND_BOUNDS is off. The
  /// program must have been built from the code that its tables were made from.
  static std::unique_ptr<Check> make(const kb_kernel &kernel, cl_device_id device,
                                     Prover::Rules rules);

  Check(const kb_kernel &kernel, Formulas formulas, Prover::Rules rules);

  /// Throws if the launch is proved to overrun. The driver must have accepted the arguments.
  /// `sizes` has the members of Ranges.
  [[gnu::always_inline]] void operator()(const auto &sizes, const kb_arg *args) {
    if (!is_same(sizes.global, passed_.global) || !is_same(sizes.local, passed_.local) ||
        !is_same(sizes.offset, passed_.offset) || !has_passed(args)) [[unlikely]]
      check_anew({sizes.global, sizes.local, sizes.offset}, args);
  }

private:
  struct WatchedScalar {
    Scalar scalar;
    std::uint64_t bits;
  };

  /// A parameter, with the sizes at which the last launch would pass too.
  struct WatchedMemory {
    enum Kind : std::uint32_t { measured, present, local };
    std::uint32_t parameter;
    Kind kind;
    size_t least = 0, spread = 0;
  };

  struct KnownSize {
    std::uint64_t identity = KB_IDENTITY_SVM;
    size_t bytes = unmeasured;
  };

  [[gnu::always_inline]] static bool is_same(const kb_range &a, const kb_range &b) {
    return a.dimensions == b.dimensions &&
           (a.dimensions == 0 ||
            (a.size[0] == b.size[0] &&
             (a.dimensions == 1 ||
              (a.size[1] == b.size[1] && (a.dimensions == 2 || a.size[2] == b.size[2])))));
  }

  [[gnu::always_inline]] size_t size_of(const WatchedMemory &memory, const kb_arg &arg) {
    if (memory.kind == WatchedMemory::local) [[unlikely]]
      return value_of<size_t>(arg) * kernel_.parameters[memory.parameter].size;
    const auto buffer = value_of<cl_mem>(arg);
    if (!buffer || memory.kind == WatchedMemory::present)
      return buffer ? unmeasured : 0;
    if (arg.identity == KB_IDENTITY_UNKNOWN)
      return measure(buffer);
    KnownSize &known = known_sizes_[arg.identity % known_sizes_.size()];
    if (known.identity != arg.identity) [[unlikely]]
      known = {arg.identity, arg.identity == KB_IDENTITY_SVM ? unmeasured : measure(buffer)};
    return known.bytes;
  }

  [[gnu::always_inline]] static size_t measure(cl_mem buffer) {
    size_t bytes;
    check(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, nullptr),
          "clGetMemObjectInfo");
    return bytes;
  }

  [[gnu::always_inline]] bool has_passed(const kb_arg *args) {
    for (const auto &[scalar, bits] : scalars_)
      if (scalar.bits_in(args) != bits)
        return false;
    for (const WatchedMemory &memory : memories_)
      if (size_of(memory, args[memory.parameter]) - memory.least > memory.spread)
        return false;
    return true;
  }

  void check_anew(const Ranges &ranges, const kb_arg *args);
  std::uint64_t hash_of(const Ranges &ranges, const kb_arg *args) const;

  /// With `scalars_` and `memories_`, the last launch that passed. At first it matches none.
  Ranges passed_{};
  std::vector<WatchedScalar> scalars_;
  std::vector<WatchedMemory> memories_;
  std::array<KnownSize, 16> known_sizes_;

  const kb_kernel &kernel_;
  Prover prover_;
  std::vector<Scalar> all_scalars_;
  std::vector<size_t> sizes_;
  /// Of earlier launches that passed, for programs that go round a few.
  std::vector<std::uint64_t> hashes_;
};

} // namespace kernelbind::bounds
