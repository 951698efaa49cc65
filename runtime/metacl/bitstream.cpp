#include "bitstream.hpp"

#include "report.hpp"

#include <kernelbind/binary.h>
#include <kernelbind/queue.hpp>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

namespace kernelbind::metacl {
namespace {

std::vector<std::string> search_folders() {
  // A privileged program does not load code from where its caller says.
  if (getuid() != geteuid() || getgid() != getegid())
    return {};
  const char *variable = secure_getenv("METAMORPH_OCL_KERNEL_PATH");
  std::istringstream path(variable ? variable : "");
  std::vector<std::string> folders;
  for (std::string folder; std::getline(path, folder, ':');)
    if (!folder.empty())
      folders.push_back(folder);
  folders.emplace_back(".");
  return folders;
}

/// Tells the runtime of the folders that have the file, and returns whether any does.
bool find(const std::string &file) {
  bool found = false;
  for (const std::string &folder : search_folders())
    if (access((folder + '/' + file).c_str(), F_OK) == 0) {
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
