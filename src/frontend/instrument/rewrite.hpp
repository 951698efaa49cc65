// Carries out a plan.
#pragma once

#include "frontend/instrument/gap.hpp"
#include "frontend/instrument/plan.hpp"

namespace kernelbind::frontend::instrument {

struct CheckedSource {
  std::string source;
  std::set<std::string> kernels; ///< Those that have hidden parameters.
  std::vector<std::string> labels;
  std::vector<Gap> gaps;
};

/// `edits` are the plan's, settled. What has no place is left out, with all that depends on it.
CheckedSource rewrite(Plan plan, std::vector<Edit> edits);

} // namespace kernelbind::frontend::instrument
