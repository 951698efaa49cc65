// What the graph and the tuner both use.
#pragma once

#include "support/strings.hpp"

#include <kernelbind/detail/handle.hpp>

#include <algorithm>
#include <span>

namespace kernelbind::tasks {

/// This library has a C++ interface, so no guard completes its errors. Each is thrown as the user
/// will see it, with the joined `parts` and the status's name.
[[noreturn, gnu::cold]] void throw_error(cl_int status, const auto &...parts) {
  kb::detail::fail(status, concat(parts...));
}

/// The object whose memory a sub-buffer or an image lies in, or else the object itself.
inline cl_mem root_of(cl_mem memory) {
  while (const auto whole =
             kb::detail::info<cl_mem>(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT))
    memory = whole;
  return memory;
}

/// Whether channels join it to a kernel that must run at the same time.
inline bool has_partner(const kb_kernel &kernel) {
  const kb_program_extension *more = kernel.module->programs[kernel.program].extension;
  return more && std::ranges::count(std::span(more->partners, more->partner_count), kernel.index,
                                    &kb_partners::kernel) > 0;
}

/// A built-in may take several commands, and its event then has only the times of the last.
inline bool may_take_many_commands(const kb_kernel &kernel) { return kernel.extension != nullptr; }

} // namespace kernelbind::tasks
