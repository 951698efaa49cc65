// Setting a cl_kernel's arguments, and skipping those that are known not to have changed.
#pragma once

#include "core/device/device.hpp"
#include "support/parameter_kinds.hpp"

#include <kernelbind/abi.h>

#include <cstring>

namespace kernelbind {

[[noreturn, gnu::cold]] void fail_missing_argument(const kb_kernel &kernel, cl_uint index);

class Arguments {
public:
  /// Each of the three must outlive this object.
  Arguments(const kb_kernel &kernel, cl_kernel handle, const DeviceFacts &device);

  /// After a failure, some of them may be set. A change between a buffer and shared virtual memory
  /// breaks a cl_kernel of NVIDIA's for good, so it is handed to `renew(args)`, which must call
  /// start_over() with a new cl_kernel.
  /// Returns the end of `args`, as `renew` must: the loop has that in a register anyway.
  [[gnu::always_inline]] const kb_arg *set(const kb_arg *args, auto renew) {
    for (Slot *slot = slots_.data();; ++slot, ++args) {
      uint64_t mark = 0;
      if (slot->method == Method::buffer) {
        mark = args->identity;
        if (mark > KB_IDENTITY_SVM && mark == slot->mark)
          continue;
        if (mark == KB_IDENTITY_SVM || !args->value) [[unlikely]] {
          if (!args->value)
            fail_missing_argument(kernel_, slot->index);
          return renew(args - slot->index);
        }
      } else if (slot->method == Method::four_bytes && args->value) {
        mark = value_of<uint32_t>(*args);
        if (mark == slot->mark)
          continue;
      } else if (slot->method == Method::end) {
        return args;
      } else if (slot->method == Method::eight_bytes && args->value) {
        mark = value_of<uint64_t>(*args);
        if (mark == slot->mark && mark != unknown)
          continue;
      } else {
        if (!set_other(*slot, *args)) [[unlikely]]
          return renew(args - slot->index);
        continue;
      }
      slot->mark = mark;
      if (const cl_int status = clSetKernelArg(handle_, slot->index, slot->size, args->value))
          [[unlikely]]
        refuse(*slot, status);
    }
  }

  /// Whether set_packed() may be called. It changes only in start_over().
  bool takes_packed() const;

  /// set() with one loop for all kinds. Unless it returns zero, the driver has refused one, and
  /// forget() must follow.
  [[gnu::always_inline]] cl_int set_packed(const kb_packed_arg *args) {
    // One offset serves both arrays, and counts down. That saves two instructions of fourteen.
    static_assert(sizeof(Slot) == sizeof(kb_packed_arg));
    Slot *const slots = slots_.data();
    cl_int refusals = CL_SUCCESS;
    ptrdiff_t offset = last_offset_;
    do {
      Slot &slot = *reinterpret_cast<Slot *>(reinterpret_cast<char *>(slots) + offset);
      const auto &arg =
          *reinterpret_cast<const kb_packed_arg *>(reinterpret_cast<const char *>(args) + offset);
      if (arg.identity != slot.mark || !slot.knows_argument()) [[likely]] {
        slot.mark = arg.identity;
        refusals |= clSetKernelArg(handle_, slot.index, slot.size, &arg.value);
      }
    } while ((offset -= ptrdiff_t{sizeof(Slot)}) >= 0);
    return refusals;
  }
  [[gnu::cold]] void forget() noexcept;

  /// Goes on with another cl_kernel, which has no arguments yet. `args` says which pointers are
  /// shared virtual memory from now on.
  void start_over(cl_kernel handle, const kb_arg *args);

  /// The sum over the local pointers, as last set.
  size_t local_bytes() const;

private:
  /// The commonest kinds of parameter are set in line.
  enum class Method : uint8_t { buffer, four_bytes, eight_bytes, svm, other, end };

  /// The mark of a slot whose argument is not known. A value of all ones is always set.
  static constexpr uint64_t unknown = UINT64_MAX;

  struct Slot {
    Method method;
    uint8_t size; ///< of a handle, or of a value that is set in line
    cl_uint index;
    /// Tells what the argument is: an object's identity, a value of 4 or 8 bytes, or the bytes of
    /// local memory. For another value it is zero when `values_` holds it.
    uint64_t mark = unknown;

    /// For set_packed(), once it has found the mark equal. No identity is all ones.
    bool knows_argument() const {
      return mark != (method == Method::buffer ? uint64_t{KB_IDENTITY_UNKNOWN} : unknown);
    }
  };

  /// False if the slot takes shared virtual memory, and `arg` is a buffer.
  bool set_other(Slot &slot, const kb_arg &arg);
  void set_value(Slot &slot, const kb_arg &arg);
  void set_local(Slot &slot, const kb_arg &arg);
  void set_svm(Slot &slot, const kb_arg &arg);
  void set_opaque(Slot &slot, const kb_arg &arg);
  void send(Slot &slot, uint64_t mark, size_t size, const void *value);
  [[noreturn, gnu::cold]] void refuse(Slot &slot, cl_int status,
                                      const char *call = "clSetKernelArg");

  const kb_kernel &kernel_;
  cl_kernel handle_;
  const DeviceFacts &device_;
  std::vector<Slot> slots_; ///< one a parameter, and one that ends them
  ptrdiff_t last_offset_ =
      (static_cast<ptrdiff_t>(kernel_.parameter_count) - 1) * ptrdiff_t{sizeof(Slot)};
  std::vector<std::vector<unsigned char>> values_; ///< one a parameter
};

} // namespace kernelbind
