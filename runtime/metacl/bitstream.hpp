// The bitstream F.aocx, which an FPGA runs in place of the source F.cl.
#pragma once

#include <kernelbind/abi.h>

#include <vector>

namespace kernelbind::metacl {

/// MetaCL programs set build options on any device, which makes the runtime skip binaries. So an
/// FPGA gets a copy of the module that has neither options nor source.
class Bitstream {
public:
  /// Looks for the file.
  explicit Bitstream(const kb_module &module);
  Bitstream(const Bitstream &) = delete;

  /// The copy, if the file exists and the queue is an FPGA's. Else the module itself.
  const kb_module &module_for(cl_command_queue queue) const;

  void release() const;

private:
  const kb_module &original_;
  bool exists_;
  void *state_ = nullptr;
  kb_program program_;
  std::vector<kb_kernel> kernels_;
  kb_module copy_;
};

} // namespace kernelbind::metacl
