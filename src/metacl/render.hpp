// IR to the files that MetaCL writes.
#pragma once

#include "emit/render.hpp"
#include "metacl/options.hpp"

namespace kernelbind::metacl {

/// PATH.c and PATH.h. Throws std::runtime_error where two things would have one name.
std::vector<emit::File> render(const std::string &path, std::span<const ir::Program> programs,
                               const Style &style);

/// metamorph.h, metamorph_opencl.h and metamorph_shim.c.
std::vector<emit::File> render_shim();

} // namespace kernelbind::metacl
