// Runs a loop over constants during generation.
#pragma once

#include "onnx/loops/loop.hpp"

namespace kernelbind::onnx {

/// Whether it reads only constants, each function has a fold, and its reductions are short.
bool can_fold(const Loop &loop);
void fold_into(const Loop &whole, Tensor &result);

} // namespace kernelbind::onnx
