// A write that takes its place in a queue before its data has come, and that can be called off.
//
// OpenCL's own writes cannot be called off, so a receive otherwise needs two commands: one that
// holds the queue, and a write on another. On a CPU, each costs more than a small copy. This is one
// command, a native kernel.
#pragma once

#include <kernelbind/device.hpp>
#include <kernelbind/memory.h>

#include <atomic>
#include <memory>

namespace kernelbind::mpi {

class LateWrite {
public:
  /// Both must be true.
  static bool runs_on(const kb::device &cpu);
  static bool can_write(cl_mem buffer);

  /// The region needs its origin and grid. Nothing is written unless give() is called in time.
  void enqueue(const kb_transfer &how, cl_mem buffer, const kb_region &region,
               std::size_t element_size) const;

  /// `data` must stay until the command has run.
  void give(const std::byte *data) const { *data_ = data; }

private:
  using Slot = std::shared_ptr<std::atomic<const std::byte *>>;
  struct Arguments;

  static void CL_CALLBACK write_rows(void *copy);

  Slot data_ = std::make_shared<Slot::element_type>(nullptr);
};

} // namespace kernelbind::mpi
