// The command line that parses a source as the host's compiler would, but for the device.
#pragma once

#include <string>
#include <vector>

namespace kernelbind::outliner {

/// Leaves out each flag that does not change what a source means, as it may be GCC's alone.
std::vector<std::string> device_command(const std::string &path,
                                        const std::vector<std::string> &given);

} // namespace kernelbind::outliner
