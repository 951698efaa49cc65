#include "core/program/first_program.hpp"

#include "core/device/tenancy.hpp"
#include "core/device/watch.hpp"
#include "core/program/module.hpp"

#include <set>

namespace kernelbind {
namespace {

/// So that a program that will not load is not tried again for each transfer.
using UnfitPrograms = std::set<std::pair<cl_device_id, const kb_program *>>;

struct Offer {
  const kb_program *program;
  std::shared_ptr<Build> build;
};

std::optional<Offer> next_offer(const Queue &queue) {
  const UnfitPrograms unfit = *queue.context().attachment<UnfitPrograms>();
  for (const Locked<LinkedModules> modules; const kb_module *module : *modules)
    for (const kb_kernel &kernel : std::span(module->kernels, module->kernel_count)) {
      const kb_program &program = module->programs[kernel.program];
      if (program.extension && program.extension->binary_count != 0 &&
          !unfit.contains({queue.device().id, &program}))
        try {
          return Offer{&program, find_build(kernel, nullptr, queue)};
        } catch (const Error &) {
          // Its own launch will say why.
        }
    }
  return std::nullopt;
}

} // namespace

void prepare_for_transfers(const Queue &queue) {
  const DeviceFacts &device = queue.device();
  // A program that is kept only for finished commands would leave before the transfer.
  release_finished();
  while (!current_tenancy(device.id)) {
    const std::optional<Offer> offer = next_offer(queue);
    if (!offer)
      return;
    try {
      if (offer->build->program(queue.handle()).tenancy)
        return;
    } catch (const Error &) {
      // As above.
    }
    queue.context().attachment<UnfitPrograms>()->emplace(device.id, offer->program);
  }
}

} // namespace kernelbind
