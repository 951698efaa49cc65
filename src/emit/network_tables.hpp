// The tables of <kernelbind/network_abi.h>.
#pragma once

#include "emit/binding.hpp"

#include <functional>

namespace kernelbind::emit {

/// Defines an array of `items`, and returns its name.
using DefineArray =
    std::function<std::string(std::string_view type, std::string_view role, std::string items)>;

/// Returns the name of the network's kb_kernel_extension. `bytes` names its constants' array.
std::string network_extension(const Binding &binding, const ir::Network &network,
                              std::string_view bytes, const DefineArray &array);

} // namespace kernelbind::emit
