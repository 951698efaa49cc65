// What ties a device binary to the kernels that it was built from. A binary and a module each hold
// these, so a change to how they are made turns every stored binary stale.
#pragma once

#include "ir/module.hpp"

#include <string_view>

namespace kernelbind::emit {

struct Interface {
  std::string name;
  std::string digest;     ///< Of the parameters' kinds and layouts, and the rules for sizes.
  std::string parameters; ///< As the user wrote them.
  std::size_t parameter_count = 0;
};

/// Of each kernel that has a wrapper.
std::vector<Interface> interfaces_of(const ir::Program &program);

/// Of the source, the linked sources and the options.
std::string source_digest(const ir::Program &program);

/// As kb_program_extension.source_digest has them.
std::string table_digests(const ir::Program &program);

/// 128 bits, in hexadecimal.
std::string digest_of(std::string_view bytes);

} // namespace kernelbind::emit
