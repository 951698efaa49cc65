// Colour images, as built-ins read them.
#pragma once

#include "openvx/functions/lowering.hpp"

namespace kernelbind::openvx {

/// Refuses argument 0 unless its colours can be converted.
void check_frame(const Call &call);

/// The arguments from plane0 to `restricted` of a built-in that reads argument 0, and writes to the
/// buffer `written`. Argument `yuv` gives the colour space and the range.
using Frame = std::tuple<cl_mem, int, int, cl_mem, int, int, cl_mem, int, int, int, int, int>;
Frame frame_of(Call &call, cl_mem written, unsigned yuv = 0);

} // namespace kernelbind::openvx
