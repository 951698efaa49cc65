// IR to the files that MetaCL writes.
#pragma once

#include "emit/text/templates.hpp"
#include "ir/module.hpp"

#include <span>

namespace kernelbind::emit::metacl {

/// What the generated wrappers do.
struct Style {
  bool split_wrappers = false;
  bool cuda_grid_block = false;
  bool inline_error_check = true;
};

/// PATH.c and PATH.h. Throws std::runtime_error where two things would have one name.
std::vector<File> render(const std::string &path, std::span<const ir::Program> programs,
                         const Style &style);

/// metamorph.h, metamorph_opencl.h and metamorph_shim.c.
std::vector<File> render_shim();

} // namespace kernelbind::emit::metacl
