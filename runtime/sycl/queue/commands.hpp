// What a command group becomes: a command for a device, or for the host.
#pragma once

#include "sycl/memory/allocation.hpp"

namespace sycl::detail {

/// An OpenCL queue, with what its commands share. They may outlive the sycl::queue.
struct NativeQueue {
  struct Scratch {
    kb::detail::identified<cl_mem> buffer;
    size_t bytes = 0;
  };

  NativeQueue(Site &where, kb::queue given);
  NativeQueue(const NativeQueue &) = delete;
  ~NativeQueue();

  Site &site;
  kb::queue queue;
  const bool is_out_of_order;
  /// Commands run one after another, so each may use the same scratch buffers.
  std::mutex scratch_mutex;
  std::vector<Scratch> scratch;
};

class device_command final : public commands::command {
public:
  /// Where a kernel's argument is, as an index into one of the lists.
  struct Argument {
    enum class Source { values, uses, scratch } source;
    size_t index;
    std::uint64_t identity = 0;
  };

  struct Launch {
    const kb_kernel *kernel;
    kb_launch how;
    size_t first_argument;
  };

  /// An allocation whose two sides must be made alike.
  struct Moved {
    Allocation *allocation;
    bool is_written;
  };

  explicit device_command(std::shared_ptr<NativeQueue> on) : native(std::move(on)) {}

  void run_on_host() override {}
  cl_event enqueue() override;

  /// Keeps its lists' memory, for the next command.
  void clear();

  const std::shared_ptr<NativeQueue> native;
  std::vector<Launch> launches;
  std::vector<Argument> arguments;
  std::vector<std::uint64_t> values;
  std::vector<size_t> scratch_sizes;
  std::vector<void *> indirect;
  /// What `indirect` points to. The program may free those that the kernel does not really use.
  std::vector<std::shared_ptr<Allocation>> reached;
  std::vector<Moved> moved;
  /// A command without launches.
  std::function<void(const device_command &, Steps &)> action;

private:
  void add_steps(Steps &steps);
  void add_steps_with_memory(Steps &steps);
  void add_launch(Steps &steps, Launch &launch);
  void find_scratch();

  std::vector<kb_arg> resolved_;
  std::vector<cl_mem> scratch_handles_;
};

struct HostCommand final : commands::command {
  void run_on_host() override;
  cl_event enqueue() override { return nullptr; }

  std::vector<requirement> buffers;
  std::function<void()> function;
};

} // namespace sycl::detail
