#include "core/launch/local_memory.hpp"

#include "core/program/cached_programs.hpp"
#include "support/bytes.hpp"
#include "support/info.hpp"

namespace kernelbind {
namespace {

/// The kernel's record in a binary of PoCL's has the length of its name, the name, the numbers of
/// its parameters and of its local variables, three required sizes, and each variable's size.
cl_ulong local_bytes_in_pocl_binary(std::string_view bytes, const kb_kernel &kernel) {
  const std::string head = concat(bytes_of(std::strlen(kernel.name), 4), kernel.name,
                                  bytes_of(kernel.parameter_count, 4));
  constexpr size_t sizes_offset = 4 + 3 * 8;
  const size_t at = bytes.find(head);
  if (at == bytes.npos || bytes.size() - at - head.size() < sizes_offset)
    return 0;
  bytes.remove_prefix(at + head.size());
  uint64_t count = number_in(bytes.substr(0, 4));
  cl_ulong total = 0;
  for (bytes.remove_prefix(sizes_offset); count > 0 && bytes.size() >= 8; --count) {
    total += number_in(bytes.substr(0, 8));
    bytes.remove_prefix(8);
  }
  return total;
}

} // namespace

cl_ulong own_local_bytes(const kb_kernel &kernel, cl_kernel built, const DeviceFacts &device) {
  const auto reported = info<cl_ulong>(KernelOn{built, device.id}, CL_KERNEL_LOCAL_MEM_SIZE);
  // PoCL 6 always reports zero. Its binary is slow to get, so that is only for the few kernels
  // that can exceed its margin.
  if (reported != 0 || !device.is_threaded_pocl || !(kernel.flags & KB_KERNEL_LARGE_LOCALS))
    return reported;
  return local_bytes_in_pocl_binary(
      binary_of(info<cl_program>(built, CL_KERNEL_PROGRAM), device.id), kernel);
}

std::optional<cl_ulong> fatal_local_limit(const DeviceFacts &device) {
  // PoCL allocates this much more than it reports, to align arguments, and a kernel can use it.
  constexpr cl_ulong pocl_margin = 128 << 10;
  if (device.is_threaded_pocl && std::string_view(device.kind) == "cpu")
    return device.local_memory_bytes + pocl_margin;
  return std::nullopt;
}

std::string fault_in_local_memory(cl_ulong own, cl_ulong arguments, const DeviceFacts &device) {
  if (own + arguments <= device.local_memory_bytes)
    return "";
  return concat("it needs ", own + arguments, " bytes of local memory",
                own == 0 ? "" : concat(", ", own, " of them for its own variables"), ", but ",
                device.name, " has ", device.local_memory_bytes);
}

} // namespace kernelbind
