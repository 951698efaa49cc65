// The user's own buffers and images.
#pragma once

#include <kernelbind/detail/handle.hpp>

namespace kernelbind::tasks {

/// The object whose memory a sub-buffer or an image lies in, or else the object itself.
inline cl_mem root_of(cl_mem memory) {
  while (const auto whole =
             kb::detail::info<cl_mem>(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT))
    memory = whole;
  return memory;
}

} // namespace kernelbind::tasks
