// Checks a call's buffers, before anything is enqueued.
#pragma once

#include "builtins/common/support.hpp"

#include <set>
#include <span>

namespace kernelbind::builtins {

/// Pairs of an output and an input that may be the very same buffer.
using InPlace = std::set<std::pair<std::string, std::string>>;

/// Throws if a buffer is too small or of another context, or is written and is constant, read-only
/// or overlaps another. `bytes` is the size that each parameter needs, or zero if it is not used.
void check_buffers(std::span<const kb_parameter> parameters, std::span<const size_t> bytes,
                   const InPlace &in_place, const kb_arg *args, cl_context context);

} // namespace kernelbind::builtins
