// The numbers of --export. A macro has a value only where it is expanded, so they come from a
// second parse: of the program's text, followed by a declaration that uses each macro.
#pragma once

#include "frontend/parser/tool.hpp"

#include <set>

namespace kernelbind::frontend {

struct ExportRequest {
  const ParseOptions &options; ///< Those of the first parse.
  std::optional<ir::Dialect> dialect;
  const std::vector<std::string> &globs;
  /// Macros whose values only a build knows. Nothing that depends on one is exported.
  std::set<std::string> late_macros;
};

/// A glob passes over what has no value to export. A plain name of such a thing is an error.
std::vector<ir::Export> find_exports(const ir::Program &program, const ExportRequest &request,
                                     Messages &messages, os::Worker &worker);

} // namespace kernelbind::frontend
