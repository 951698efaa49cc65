// What a checked kernel writes of its first bad access, and the sentence that says it.
#pragma once

#include <kernelbind/abi.h>

#include <memory>
#include <string>
#include <vector>

namespace kernelbind::reports {

/// As kb_record() of the generator's checks.cl fills it.
struct Report {
  /// 8 times the label of the line, plus 1 to read or 2 to write. Zero if no access was bad.
  cl_uint site = 0;
  cl_uint unused = 0;
  cl_ulong name = 0;    ///< the label of the memory that the pointer came from
  cl_long offset = 0;   ///< from that memory's start
  cl_ulong size = 0;    ///< of that memory
  cl_ulong element = 0; ///< an element's size, in the unit of those two. Zero if there are none
  cl_ulong work_item[3] = {};
};

/// A copy of what a report needs of the tables, whose library may be unloaded before it is read.
struct Names {
  std::string kernel, variant;
  std::vector<std::string> labels;
};

/// `kernel` must have KB_KERNEL_CHECKED.
std::shared_ptr<const Names> names_of(const kb_kernel &kernel);

/// "kernel 'fill' (k.cl:4) would write element 1000 of 'out', which has 1000; ..."
std::string describe(const Report &report, const Names &names, const kb_range &range);

} // namespace kernelbind::reports
