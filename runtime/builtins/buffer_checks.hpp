// What a call's buffers must be, before anything is enqueued.
#pragma once

#include "builtins/support.hpp"

#include <set>
#include <span>

namespace kernelbind::builtins {

/// Pairs of an output and an input that may be the very same buffer.
using InPlace = std::set<std::pair<std::string, std::string>>;

/// `bytes` is what each parameter's buffer must hold, and zero for one that is not used.
void check_buffers(std::span<const kb_parameter> parameters, std::span<const size_t> bytes,
                   const InPlace &in_place, const kb_arg *args, cl_context context);

} // namespace kernelbind::builtins
