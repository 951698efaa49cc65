#include "offline/target.hpp"

#include "formats/container.hpp"

#include <llvm/ADT/StringExtras.h>

namespace kernelbind::offline {

namespace target = binary::target;

std::optional<Target> Target::parse(std::string_view text) {
  for (const std::string_view kind :
       {target::spirv, target::ptx, target::intel_fpga, target::xilinx})
    if (text == kind)
      return Target{std::string(kind), ""};
  const auto [kind, selector] = llvm::StringRef(text).split(':');
  if (kind.str() == target::device && !selector.empty())
    return Target{kind.str(), selector.str()};
  return std::nullopt;
}

std::string Target::slug() const {
  std::string text = selector.empty() ? kind : kind + '-';
  for (const char c : selector)
    text += llvm::isAlnum(c) ? llvm::toLower(c) : '_';
  return text;
}

bool Target::is_fpga() const { return kind == target::intel_fpga || kind == target::xilinx; }

} // namespace kernelbind::offline
