// What the core and the layers must know of each kind of parameter, to check an argument and hold
// it.
#pragma once

#include "support/info.hpp"
#include "support/ref.hpp"

#include <array>
#include <cstring>

namespace kernelbind {

/// What an argument holds. Values of the user's packed types may lie at any address.
template <class Value>
Value value_of(const kb_arg &arg) {
  Value value;
  std::memcpy(&value, arg.value, sizeof(Value));
  return value;
}

/// Lets a template take either form of argument.
inline kb_arg unpacked(const kb_packed_arg &arg) { return {&arg.value, arg.identity}; }
// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): callers pass elements of an array.
inline const kb_arg &unpacked(const kb_arg &arg) { return arg; }

using UnpackedArgs = std::array<kb_arg, KB_MAX_PACKED_ARGS>;

/// Fills `args`, which then point into `packed`.
inline const kb_arg *unpack(const kb_kernel &kernel, const kb_packed_arg *packed,
                            UnpackedArgs &args) {
  for (size_t i = 0; i < kernel.parameter_count && i < args.size(); ++i)
    args[i] = unpacked(packed[i]);
  return args.data();
}

inline bool is_buffer(const kb_parameter &parameter) {
  return parameter.kind == KB_PARAMETER_GLOBAL || parameter.kind == KB_PARAMETER_CONSTANT;
}

/// Whether its argument is a handle.
inline bool is_object(const kb_parameter &parameter) {
  return parameter.kind != KB_PARAMETER_VALUE && parameter.kind != KB_PARAMETER_LOCAL;
}

/// Whether that handle is a cl_mem.
inline bool is_memory(const kb_parameter &parameter) {
  return is_object(parameter) && parameter.kind != KB_PARAMETER_SAMPLER;
}

/// The status for a handle that the parameter cannot take.
inline cl_int invalid_object_status(const kb_parameter &parameter) {
  return parameter.kind == KB_PARAMETER_SAMPLER ? CL_INVALID_SAMPLER : CL_INVALID_MEM_OBJECT;
}

inline cl_context context_of(const kb_parameter &parameter, void *handle) {
  return is_memory(parameter)
             ? info<cl_context>(static_cast<cl_mem>(handle), CL_MEM_CONTEXT)
             : info<cl_context>(static_cast<cl_sampler>(handle), CL_SAMPLER_CONTEXT);
}

/// A reference to an argument's object that is not memory.
using OtherObject = Ref<cl_sampler>;

inline OtherObject retain_other(const kb_parameter &parameter, void *handle) {
  return retain(parameter.kind == KB_PARAMETER_SAMPLER ? static_cast<cl_sampler>(handle) : nullptr);
}

} // namespace kernelbind
