// The options that launches and transfers have in common.
#ifndef KERNELBIND_DETAIL_COMMAND_HPP
#define KERNELBIND_DETAIL_COMMAND_HPP

#include <kernelbind/event.hpp>
#include <kernelbind/queue.hpp>

KB_BEGIN_NAMES
namespace kb::detail {

/// Each option changes a named object in place. On a temporary it returns a value, so that a
/// reference to the result of a chain does not dangle.
template <class Self>
class command {
public:
  /// Uses a kb::queue, a cl_command_queue, a cl::CommandQueue or a Boost.Compute queue.
  Self &on(queue_ref target) & {
    queue_ = std::move(target);
    return self();
  }
  Self on(queue_ref target) && { return std::move(on(std::move(target))); }

  /// Waits for more events: anyone's, or ranges of them, of any context. Empty ones are ignored.
  template <class... Events>
  Self &after(const Events &...events) & {
    (wait_.add(events), ...);
    return self();
  }
  template <class... Events>
  Self after(const Events &...events) && {
    return std::move(after(events...));
  }

  /// Returns only when the command has finished.
  Self &blocking(bool wanted = true) & {
    blocking_ = wanted;
    return self();
  }
  Self blocking(bool wanted = true) && { return std::move(blocking(wanted)); }

  /// Returns an empty event, which saves the driver some work.
  Self &no_event() & {
    wants_event_ = 0;
    return self();
  }
  Self no_event() && { return std::move(no_event()); }

  bool wants_event() const noexcept { return wants_event_ != 0; }

protected:
  // Not defaulted, or value-initialisation would clear the whole object first.
  command() noexcept {}
  explicit command(queue_ref target) noexcept : queue_(std::move(target)) {}

  cl_command_queue queue_handle() const noexcept { return queue_.handle(); }
  cl_uint wait_count() const noexcept { return wait_.size(); }
  bool is_blocking() const noexcept { return blocking_ != 0; }
  bool gives_event_at_once() const noexcept { return blocking_ == 0 && wants_event_ == 1; }

  template <class Raw>
  void describe(Raw &raw) const noexcept {
    raw.queue = queue_.handle();
    raw.wait = wait_.data();
    raw.wait_count = wait_.size();
    raw.blocking = blocking_;
  }

private:
  Self &self() { return static_cast<Self &>(*this); }

  queue_ref queue_;
  wait_list wait_;
  // Unlike two bools, GCC tests these in one step.
  unsigned char blocking_ = 0, wants_event_ = 1;
};

} // namespace kb::detail
KB_END_NAMES

#endif
