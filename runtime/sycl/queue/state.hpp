// Queues, their events, and the command groups that are being described for them.
#pragma once

#include "sycl/memory/state.hpp"
#include "sycl/queue/commands.hpp"

#include <sycl/queue.hpp>

namespace sycl::detail {

struct event_source {
  std::weak_ptr<queue_state> queue;
  /// On a queue with profiling.
  std::shared_ptr<commands::times> timed;
  /// For make_event().
  kb::event native;
};

inline commands::ticket ticket_of(const event_state &state) {
  return {static_cast<kernelbind::tasks::Task *>(state.task), state.serial};
}

struct queue_state {
  queue_state(context in, Site &where, kb::queue given, async_handler handler_given,
              const property_list &properties);
  queue_state(const queue_state &) = delete;
  /// Waits, unless that might be for the caller, and hands over the errors.
  ~queue_state();

  static std::shared_ptr<queue_state> make(const context &in, Site &where, kb::queue given,
                                           const async_handler &on_errors,
                                           const property_list &properties);

  /// The program has the OpenCL queue from now on.
  void share();
  /// Hands the errors so far, and `more`, to the handler.
  void throw_errors(std::exception_ptr more = nullptr) const;

  const context its_context;
  Site &site;
  const std::shared_ptr<NativeQueue> native;
  const commands::queue order;
  const async_handler on_errors;
  const bool has_profiling;
  std::shared_ptr<event_source> source;
  std::atomic<bool> is_shared = false;
  /// The last submit's, so that the next need not allocate.
  std::atomic<command_group *> spare_group = nullptr;
};

class command_group {
public:
  explicit command_group(queue_state &on) : queue(on) {}

  /// Returns its index in the command's uses.
  size_t add_use(const commands::use &added);
  void add_buffer(const requirement &needed);
  /// The same index for a buffer that has been added. None for any other.
  std::optional<size_t> find_buffer(const memory_state *memory) const;
  /// The command will use the allocation's device side.
  void add_moved(Allocation &allocation, bool is_written);

  /// Each group has one command. A kernel may be several launches.
  void begin_command(bool is_kernel = false);
  void set_action(std::function<void(const device_command &, Steps &)> action);
  void set_host_function(std::function<void()> function);

  event submit();
  void clear();

  struct Buffer {
    memory_handle memory;
    requirement needed;
    size_t use;
  };

  struct Local {
    size_t bytes;
    /// The latest parameter that took it.
    const kb_parameter *parameter = nullptr;
  };

  queue_state &queue;
  /// It collects the uses and the predecessors for a host task too.
  std::unique_ptr<device_command> command;
  std::vector<Buffer> buffers;
  std::vector<Local> locals;
  /// What its kernel points into, with the parameters' names.
  std::vector<std::pair<std::weak_ptr<Allocation>, const char *>> pointed_to;
  /// Host memory that must last until the command has finished.
  std::shared_ptr<const void> kept_memory;

private:
  commands::ticket submit_for_host(std::shared_ptr<commands::times> timed);
  commands::ticket submit_for_device(std::shared_ptr<commands::times> timed);
  void follow_native_commands(HostCommand &task);

  std::function<void()> host_function_;
  bool has_command_ = false;
};

} // namespace sycl::detail
