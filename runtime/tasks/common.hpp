// What the graph and the tuner both use.
#pragma once

#include "support/strings.hpp"

#include <kernelbind/layer.h>
#include <kernelbind/options.hpp>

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

/// Whether a layer takes its launches, as for a built-in. It then has no options. It may take
/// several commands, and its event has only the times of the last.
inline bool is_served(const kb_kernel &kernel) {
  const auto *extension = static_cast<const kb_kernel_extension *>(kernel.extension);
  return extension && extension->server;
}

/// A reference to a launch's options, or none.
using HeldOptions = kb::detail::object<const kb_option_set *>;

/// `first` followed by `second`. Either may be null.
inline HeldOptions merged(const kb_option_set *first, const kb_option_set *second) {
  if (!first || !second)
    return HeldOptions(kb::detail::retained(first ? first : second));
  return kb::options::borrow(first).add(kb::options::borrow(second)).raw();
}

} // namespace kernelbind::tasks
