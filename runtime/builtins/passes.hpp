// The launches of a tuned implementation for one shape, and the buffers between them.
#pragma once

#include "builtins/support.hpp"

#include <map>
#include <mutex>
#include <vector>

namespace kernelbind::builtins {

struct Operand {
  enum class Source { argument, scratch, keep, constant };
  Source source = Source::constant;
  size_t index = 0;
  std::uint64_t constant = 0; ///< The value is in its first bytes. Zero is also a null buffer.
};

struct Launch {
  const kb_kernel *kernel = nullptr;
  kb_range global{}, local{};
  std::vector<Operand> operands;
};

struct Passes {
  std::string key; ///< The shape's.
  std::vector<size_t> scratch_bytes, keep_bytes;
  std::vector<Launch> preparation, launches;
  /// The indices of the call's buffers that the preparation takes.
  std::vector<size_t> sources;
};

/// Has a set of scratch buffers for each of the latest queues, which grow to the largest call.
class PassRunner {
public:
  PassRunner() = default;
  PassRunner(const PassRunner &) = delete;
  PassRunner &operator=(const PassRunner &) = delete;
  ~PassRunner();

  void enqueue(const Passes &passes, const kb_launch &how, const kb_arg *args);

private:
  struct Buffer {
    Ref<cl_mem> memory;
    size_t bytes = 0;
  };
  struct Workspace {
    Ref<cl_command_queue> queue;
    std::vector<Buffer> scratch, keep;
    Ref<cl_event> last_use; ///< On a queue that is out of order.
    std::uint64_t last_call = 0;
  };
  static constexpr size_t most_workspaces = 16;
  struct Kept;
  class Chain;

  Ref<cl_event> enqueue_with_buffers(const Passes &passes, const kb_launch &how,
                                     const kb_arg *args);

  std::mutex mutex_; ///< Keeps the launches of calls that share buffers from mingling.
  std::map<cl_command_queue, Workspace> workspaces_;
  std::uint64_t calls_ = 0;
};

} // namespace kernelbind::builtins
