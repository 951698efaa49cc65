// Which memory lies behind a buffer or an image, as several handles may share it.
#pragma once

#include "tasks/common.hpp"

namespace kernelbind::tasks {

struct Footprint {
  /// An image that is made from a buffer is taken to fill it.
  static Footprint of(cl_mem memory) {
    using kb::detail::info;
    for (cl_mem next = memory; next;
         next = info<cl_mem>(clGetMemObjectInfo, next, CL_MEM_ASSOCIATED_MEMOBJECT))
      if (info<cl_mem_object_type>(clGetMemObjectInfo, next, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER) {
        // XRT refuses the query for a whole buffer.
        const auto begin =
            root_of(next) == next ? 0 : info<size_t>(clGetMemObjectInfo, next, CL_MEM_OFFSET);
        return {root_of(next), begin, begin + info<size_t>(clGetMemObjectInfo, next, CL_MEM_SIZE),
                next != memory};
      }
    return {root_of(memory), 0, SIZE_MAX, true};
  }

  bool overlaps(const Footprint &other) const {
    return root == other.root && begin < other.end && other.begin < end;
  }

  cl_mem root;
  /// In the root's bytes.
  size_t begin, end;
  /// Where in those bytes each pixel lies is then not known.
  bool is_image;
};

} // namespace kernelbind::tasks
