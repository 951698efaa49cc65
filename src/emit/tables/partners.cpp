#include "emit/tables/partners.hpp"

#include <algorithm>
#include <set>

namespace kernelbind::emit {
namespace {

using Channels = std::vector<std::string> ir::Kernel::*;

/// Follows channels from the `near` end of each kernel to the `far` end of the next.
std::set<const ir::Kernel *> reach(const ir::Program &program, const ir::Kernel &start,
                                   Channels near, Channels far) {
  std::set<const ir::Kernel *> reached;
  for (std::vector open{&start}; !open.empty();) {
    const std::vector<std::string> &channels = open.back()->*near;
    open.pop_back();
    for (const ir::Kernel &next : program.kernels)
      if (std::ranges::find_first_of(channels, next.*far) != channels.end() &&
          reached.insert(&next).second)
        open.push_back(&next);
  }
  return reached;
}

} // namespace

std::vector<std::size_t> partners_of(const Binding &binding, const Wrapper &wrapper) {
  const ir::Kernel &kernel = *wrapper.kernel;
  if (kernel.channels_read.empty() && kernel.channels_written.empty())
    return {};
  const ir::Program &program = binding.module->programs[wrapper.program];
  auto connected =
      reach(program, kernel, &ir::Kernel::channels_written, &ir::Kernel::channels_read);
  connected.merge(
      reach(program, kernel, &ir::Kernel::channels_read, &ir::Kernel::channels_written));
  connected.erase(&kernel);

  std::vector<std::size_t> indices;
  for (const Variant &variant : binding.variants)
    for (const Wrapper &other : variant.wrappers)
      if (connected.contains(other.kernel))
        indices.push_back(other.index);
  return indices;
}

} // namespace kernelbind::emit
