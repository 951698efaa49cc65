// The OpenCL commands that one SYCL command is made of.
#pragma once

#include "sycl/platform/site.hpp"

#include <kernelbind/launch.h>
#include <kernelbind/memory.h>

namespace sycl::detail {

/// They run in order. The first waits for the command's predecessors.
class Steps {
public:
  Steps(cl_command_queue queue, bool is_out_of_order, commands::command &whole)
      : queue_(queue), is_out_of_order_(is_out_of_order), command_(whole) {}
  Steps(const Steps &) = delete;
  ~Steps() {
    if (last_)
      clReleaseEvent(last_);
  }

  /// `how` is a kb_launch or a kb_transfer, and `enqueue` returns a status.
  template <class How>
  void add(How &how, const auto &enqueue) {
    how.wait = nullptr;
    how.wait_count = 0;
    if (is_out_of_order_ || (!last_ && !command_.wait.empty())) [[unlikely]]
      order(how.wait, how.wait_count);
    cl_event made = nullptr;
    how.queue = queue_;
    how.event = &made;
    kb::detail::check(enqueue(&how));
    if (last_)
      clReleaseEvent(last_);
    else if (command_.timed)
      command_.timed->first_step = kb::event::borrow(made);
    last_ = made;
  }

  /// Calls a kb_ function that takes a kb_transfer, with `arguments` after that.
  void transfer(auto function, auto... arguments) {
    kb_transfer how{};
    add(how, [&](const kb_transfer *filled) { return function(filled, arguments...); });
  }

  /// A step that does nothing.
  void mark() { transfer(kb_copy_svm, nullptr, nullptr, size_t{0}); }

  cl_event last() const { return last_; }
  /// Hands over the reference.
  cl_event take_last() { return std::exchange(last_, nullptr); }

private:
  void order(const cl_event *&wait, cl_uint &count) {
    if (is_out_of_order_)
      kb::detail::check_opencl(clEnqueueBarrierWithWaitList(queue_, 0, nullptr, nullptr),
                               "enqueue a barrier");
    if (last_)
      return;
    for (const kb::event &before : command_.wait)
      wait_.push_back(before.handle());
    wait = wait_.empty() ? nullptr : wait_.data();
    count = static_cast<cl_uint>(wait_.size());
  }

  cl_command_queue queue_;
  bool is_out_of_order_;
  commands::command &command_;
  std::vector<cl_event> wait_;
  cl_event last_ = nullptr;
};

} // namespace sycl::detail
