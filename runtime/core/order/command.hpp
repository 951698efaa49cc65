// KERNELBIND_DEBUG: refuses a command that could run while its memory is mapped or being written.
//
// The history holds only what went through the runtime, so it can clear a command but not convict
// it. A command that it does not clear is refused only once the driver has shown both that the
// command could start now, and that the write, still unfinished then, runs without it.
#pragma once

#include "core/order/history.hpp"

namespace kernelbind::order {

/// Whether commands on `queue` are checked. Oclgrind runs them only inside a wait or a flush, so it
/// cannot be asked what would start.
inline bool is_checked(const Queue &queue) {
  return queue.is_debugged() && !queue.device().driver.is_single_threaded;
}

/// Lets go of the memory that the context's finished commands have used.
void forget_finished(Context &context) noexcept;

/// One command on a queue that is_checked(), from before it is enqueued until just after.
class Command {
public:
  Command(const Queue &queue, std::span<const cl_event> wait);

  /// For a launch, ahead of declare(). Throws if the memory is mapped in a way that forbids a use.
  void refuse_mapped(std::span<const Use> uses);

  /// Throws if another command may be writing the memory. Later messages call this one `name`.
  void declare(std::string_view name, std::span<const Use> uses);

  /// declare() for the end of a mapping, which writes what the host may have changed.
  void declare_unmap(cl_mem buffer, void *pointer);

  /// For a map command, once it has been enqueued.
  void note_mapping(cl_event event, const Use &use, void *pointer) noexcept;

  /// Call once the command has been enqueued. Where this fails, mistakes go unseen.
  void note(cl_event event) noexcept;

  void forget_finished() const noexcept { order::forget_finished(*context_); }

private:
  struct Suspect {
    std::shared_ptr<Write> write;
    const Use *use;
  };

  Locked<History> history() const { return context_->attachment<History>(); }
  cl_event probe();
  void refuse_races(std::vector<Suspect> suspects);

  /// A launch's queue may be gone by the time that it has been waited for.
  std::shared_ptr<Context> context_;
  Position position_;
  std::vector<std::weak_ptr<Gate>> gates_;
  Ref<cl_event> probe_;
  std::string name_;
  std::vector<std::pair<Ref<cl_mem>, Extent>> written_;
  /// The writes that it is taken to follow, for lack of proof that it does not.
  std::vector<std::shared_ptr<Write>> presumed_;
  std::shared_ptr<Mapping> unmapped_;
};

/// While one lives, this thread's commands are parts of one that is checked as a whole.
class Parts {
public:
  Parts() : outer_(std::exchange(is_inside_, true)) {}
  Parts(const Parts &) = delete;
  ~Parts() { is_inside_ = outer_; }

  static bool is_inside() { return is_inside_; }

private:
  static inline thread_local bool is_inside_ = false;
  bool outer_;
};

/// A Command, or null if none is to be checked.
inline std::unique_ptr<Command> begin_command(const Queue &queue, std::span<const cl_event> wait) {
  return is_checked(queue) ? std::make_unique<Command>(queue, wait) : nullptr;
}

} // namespace kernelbind::order
