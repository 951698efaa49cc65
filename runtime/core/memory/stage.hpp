// Moving data between ordinary memory and a buffer by way of pinned memory.
#pragma once

#include "core/memory/pinned.hpp"
#include "core/memory/transfer.hpp"

namespace kernelbind {

/// A run of a buffer's bytes, and its counterpart on the host, which a write only reads.
struct HostCopy {
  Direction direction;
  cl_mem buffer;
  size_t offset;
  size_t size;
  void *host;

  void enqueue(cl_command_queue queue, cl_bool blocking, cl_uint count, const cl_event *wait,
               cl_event *event) const;
};

/// A copy from ordinary memory is bound by one core's memcpy, not by the bus. So several threads
/// each copy a chunk to or from pinned memory while the device moves their other one.
class Stage {
public:
  struct Shape {
    size_t chunk_size;
    unsigned threads;

    bool operator==(const Shape &) const = default;
  };

  /// It works on a queue of its own, for the same device.
  Stage(const Queue &beside, Shape shape);

  Shape shape() const { return shape_; }

  /// Does the whole copy now, after any other that is running. Nothing is left in flight, even
  /// when it throws.
  void run(const HostCopy &copy);

private:
  Shape shape_;
  Ref<cl_command_queue> queue_;
  PinnedBlock slots_;
  std::mutex mutex_;
};

/// With one thread, a stage is no faster than the driver.
bool stages_in_parallel();

/// The stage for the queue's device, made at first use. Each direction has its own, as a bus
/// carries both at once.
std::shared_ptr<Stage> find_stage(const Queue &queue, Direction direction);

} // namespace kernelbind
