#include "openvx/function.hpp"

namespace kernelbind::openvx {

std::span<const Function> standard_functions() { return {}; }

} // namespace kernelbind::openvx
