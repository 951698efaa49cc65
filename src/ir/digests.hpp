// The digests that tie a device binary to the kernels that it was built from. Binaries and modules
// store them, so any change to how they are made would make every stored binary stale.
#pragma once

#include "ir/module.hpp"

#include <string_view>

namespace kernelbind::ir {

struct Interface {
  std::string name;
  std::string digest;     ///< Of the parameters' kinds and layouts, and the rules for sizes.
  std::string parameters; ///< As the user wrote them.
  std::size_t parameter_count = 0;
};

/// One for each kernel that has a wrapper.
std::vector<Interface> interfaces_of(const Program &program);

/// False for the options that only decide on warnings, which no digest or id includes.
bool affects_code(std::string_view option);

/// The digest of the source, the linked sources and the options.
std::string source_digest(const Program &program);

/// 128 bits, in hexadecimal.
std::string digest_of(std::string_view bytes);

} // namespace kernelbind::ir
