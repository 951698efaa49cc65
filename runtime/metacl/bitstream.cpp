#include "bitstream.hpp"

#include "os/process.hpp"
#include "support/error.hpp"

#include <kernelbind/binary.h>
#include <kernelbind/queue.hpp>

namespace kernelbind::metacl {
namespace {

/// Tells the runtime of the folders that have the file, and returns whether any does.
bool find(const std::string &file) {
  // A privileged program must not load code from a folder that its caller chooses.
  if (os::is_privileged())
    return false;
  std::vector<std::string> folders = os::trusted_folders("METAMORPH_OCL_KERNEL_PATH");
  folders.emplace_back(".");
  bool found = false;
  for (const std::string &folder : folders)
    if (std::error_code absent; std::filesystem::exists(folder + '/' + file, absent)) {
      check(kb_add_binary_dir(folder.c_str()));
      found = true;
    }
  return found;
}

} // namespace

Bitstream::Bitstream(const kb_module &module)
    : original_(module), exists_(find(module.programs->extension->binaries->file)),
      program_(*module.programs), kernels_(module.kernels, module.kernels + module.kernel_count),
      copy_(module) {
  program_.source = nullptr;
  program_.check_count = 0;
  for (kb_kernel &kernel : kernels_) {
    kernel.module = &copy_;
    kernel.check_count = 0;
  }
  copy_.state = &state_;
  copy_.programs = &program_;
  copy_.kernels = kernels_.data();
}

const kb_module &Bitstream::module_for(cl_command_queue queue) const {
  return exists_ && kb::queue::borrow(queue).device().kind() == "fpga" ? copy_ : original_;
}

void Bitstream::release() const { check(kb_release_module(&copy_)); }

} // namespace kernelbind::metacl
