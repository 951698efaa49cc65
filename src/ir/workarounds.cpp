#include "ir/workarounds.hpp"

#include <algorithm>

namespace kernelbind::ir {
namespace {

// PoCL's launcher (3.1 and 6.0, at least) puts a struct on the stack without the alignment that an
// attribute asks for, so the kernel reads it from the wrong place. An inlined kernel has no call.
constexpr const char *inline_kernels_on_pocl = R"(#ifdef POCL_DEVICE_ADDRESS_BITS
#define __kernel __attribute__((always_inline)) __kernel
#define kernel __kernel
#endif
)";

bool takes_aligned_struct(const Program &program, const Kernel &kernel) {
  constexpr std::uint64_t stack_slot = 8;
  return std::ranges::any_of(kernel.parameters, [&](const Parameter &parameter) {
    const Type &type = program.types[parameter.type];
    return parameter.kind == ParameterKind::Value && std::holds_alternative<Record>(type.shape) &&
           type.alignment > stack_slot;
  });
}

} // namespace

void add_driver_workarounds(Program &program) {
  if (std::ranges::any_of(program.kernels, [&](const Kernel &kernel) {
        return takes_aligned_struct(program, kernel);
      }))
    program.source.insert(0, inline_kernels_on_pocl);
}

} // namespace kernelbind::ir
