// Checked launches, from their enqueue until a wait has reported their bad access, if any.
//
// A wait reports the finished launches of its queue that no wait has reported yet. The wait for a
// checked launch's event leaves out later launches, and reports its own every time. What no wait
// reports is printed at exit, or when its context is released.
#pragma once

#include "core/checked/report_pool.hpp"

namespace kernelbind::reports {

/// The place for one launch's report. It is given back unless the launch is enqueued.
class Reservation {
public:
  explicit Reservation(const Queue &queue);
  ~Reservation();
  Reservation(const Reservation &) = delete;
  Reservation &operator=(const Reservation &) = delete;

  /// For the kernel's hidden parameter.
  kb_arg argument() const { return {&buffer_, identity_}; }

  void commit(Launch launch) noexcept;

private:
  std::shared_ptr<ReportPool> pool_;
  ReportPool::Slot *slot_;
  cl_mem buffer_;
  uint64_t identity_;
};

/// Makes the waits on `queue` report the launch of `event`, if that is a checked one.
void report_on(cl_event event, cl_command_queue queue);

} // namespace kernelbind::reports
