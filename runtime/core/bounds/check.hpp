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
  void check(const Ranges &ranges, const kb_arg *args);

  /// Whether a launch with no offset is like the last that passed. `args` may be packed.
  [[gnu::always_inline]] bool has_passed(const kb_range &global, const kb_range &local,
                                         const auto *args) {
    return is_same(global, passed_.global) && is_same(local, passed_.local) &&
           passed_.offset.dimensions == 0 && has_passed(args);
  }

  /// check(), for one that is not.
  void check_anew(const kb_range &global, const kb_range &local, const kb_arg *args);
  void check_anew(const kb_range &global, const kb_range &local, const kb_packed_arg *packed);

private:
  /// Like no launch that is checked: its offset has more dimensions than its size.
  static constexpr Ranges no_launch{{}, {}, {.dimensions = 1, .size = {}}};

  struct WatchedScalar {
    Scalar scalar;
    std::uint64_t bits;
  };

  /// A pointer parameter that the formulas need.
  struct Memory {
    /// Of a buffer that is `present`, it only matters whether it is null.
    enum Kind { measured, present, local };
    size_t parameter;
    Kind kind;
  };

  struct WatchedBuffer {
    size_t parameter;
    size_t least_bytes;
  };

  struct KnownSize {
    std::uint64_t identity = KB_IDENTITY_UNKNOWN;
    size_t bytes = 0;
  };

  [[gnu::always_inline]] static bool is_same(const kb_range &a, const kb_range &b) {
    return a.dimensions == b.dimensions &&
           (a.dimensions == 0 ||
            (a.size[0] == b.size[0] &&
             (a.dimensions == 1 ||
              (a.size[1] == b.size[1] && (a.dimensions == 2 || a.size[2] == b.size[2])))));
  }

  [[gnu::always_inline]] size_t buffer_bytes(const kb_arg &arg) {
    if (arg.identity == KB_IDENTITY_UNKNOWN)
      return measure(value_of<cl_mem>(arg));
    const KnownSize &known = known_sizes_[arg.identity % known_sizes_.size()];
    if (known.identity != arg.identity) [[unlikely]]
      return learn_bytes(arg);
    return known.bytes;
  }

  [[gnu::always_inline]] size_t measure(cl_mem buffer) {
    if (!buffer) [[unlikely]]
      return 0;
    kernelbind::check(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof answer_, &answer_, nullptr),
                      "clGetMemObjectInfo");
    return answer_;
  }

  [[gnu::always_inline]] bool has_passed(const auto *args) {
    for (const auto &[scalar, bits] : scalars_)
      if (scalar.bits_in(args) != bits)
        return false;
    for (const size_t parameter : present_)
      if (!value_of<cl_mem>(unpacked(args[parameter])))
        return false;
    for (const auto &[parameter, least_bytes] : measured_)
      if (buffer_bytes(unpacked(args[parameter])) < least_bytes)
        return false;
    for (const auto &[memory, bytes] : others_)
      if (bytes_of(memory, unpacked(args[memory.parameter])) != bytes)
        return false;
    return true;
  }

  size_t learn_bytes(kb_arg arg);
  size_t bytes_of(const Memory &memory, kb_arg arg);
  void remember(const Ranges &ranges, const std::vector<Scalar> &scalars, const kb_arg *args);
  void check_anew(const Ranges &ranges, const kb_arg *args);
  std::uint64_t hash_of(const Ranges &ranges, const kb_arg *args) const;

  /// With the next four, the last launch that passed. At first it matches none.
  Ranges passed_ = no_launch;
  std::vector<WatchedScalar> scalars_;
  std::vector<size_t> present_;
  std::vector<WatchedBuffer> measured_;
  /// Local memory, and null buffers, which may have kept the kernel from its other accesses.
  std::vector<std::pair<Memory, size_t>> others_;
  std::array<KnownSize, 16> known_sizes_;
  /// For measure(). A local variable would keep the launch path from making tail calls.
  size_t answer_ = 0;

  const kb_kernel &kernel_;
  Prover prover_;
  std::vector<Scalar> all_scalars_;
  std::vector<Memory> memories_;
  std::vector<size_t> sizes_;
  /// Of earlier launches that passed, for programs that go round a few.
  std::array<std::uint64_t, 128> hashes_{};
};

} // namespace kernelbind::bounds
