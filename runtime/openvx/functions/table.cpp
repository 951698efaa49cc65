#include "openvx/functions/table.hpp"

namespace kernelbind::openvx {

std::span<const Function> standard_functions() {
  // Never destroyed, as a static object may release a context at exit.
  static const auto &functions = *[] {
    auto *all = new std::vector<Function>;
    for (const auto family : {color_functions, filter_functions, geometry_functions,
                              pointwise_functions, statistics_functions, tensor_functions})
      for (const Function &function : family())
        all->push_back(function);
    return all;
  }();
  return functions;
}

} // namespace kernelbind::openvx
