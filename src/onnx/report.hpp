// A plan, for people.
#pragma once

#include "ir/network.hpp"
#include "onnx/calls/memory.hpp"
#include "onnx/lower.hpp"

namespace kernelbind::onnx {

std::string report_plan(const ir::Plan &plan, const Placement &placement,
                        const std::vector<Port> &ports);

} // namespace kernelbind::onnx
