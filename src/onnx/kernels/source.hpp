// A plan's loops as the kernels of one OpenCL C program.
#pragma once

#include "onnx/calls/call.hpp"
#include "onnx/kernels/schedule.hpp"

namespace kernelbind::onnx {

/// Turns each loop into a call of a kernel whose name starts with `prefix`, and returns the source.
/// Loops that do the same work on different buffers share a kernel.
std::string generate_kernels(std::vector<Call> &calls, Style style, std::string_view prefix);

} // namespace kernelbind::onnx
