#include "emit/tables/description.hpp"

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

Items<kb_partners> describe_partners(const Binding &binding, std::size_t program_index) {
  const ir::Program &program = binding.module->programs[program_index];
  const auto &wrappers =
      std::ranges::find(binding.variants, program.variant, &Variant::name)->wrappers;
  const Channels read = &ir::Kernel::channels_read, written = &ir::Kernel::channels_written;
  Items<kb_partners> pairs;
  for (const Wrapper &wrapper : wrappers) {
    const ir::Kernel &kernel = *wrapper.kernel;
    if (wrapper.program != program_index || ((kernel.*read).empty() && (kernel.*written).empty()))
      continue;
    auto connected = reach(program, kernel, written, read);
    connected.merge(reach(program, kernel, read, written));
    for (const Wrapper &other : wrappers)
      if (&other != &wrapper && connected.contains(other.kernel))
        pairs.add(Row<kb_partners>{wrapper.index, other.index});
  }
  return pairs;
}

} // namespace kernelbind::emit
