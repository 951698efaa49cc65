// --checked: rewrites a program's text so that its kernels check each access to memory.
//
// Each kernel gets hidden parameters after its own: a buffer for a report, whether it may reach
// memory that is no argument, and the bytes behind each pointer. checks.cl has the checks.
//
// Macros stay unexpanded and every branch stays in the text. The text is parsed again with each
// branch that was off turned on, so that those get their checks too.
#pragma once

#include "frontend/instrument/gap.hpp"
#include "frontend/parse.hpp"

namespace kernelbind::frontend {

struct Instrumented {
  ir::Program program; ///< For ir::Program::checked_form.
  std::vector<Gap> gaps;
};

/// `program` is what parse() made of `request`, in OpenCL C, with its linked sources. Throws if the
/// checked text would not compile.
Instrumented add_checks(const ir::Program &program, const Request &request);

} // namespace kernelbind::frontend
