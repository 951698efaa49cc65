// Waiting for events, on the host and across contexts.
#pragma once

#include "core/device/context.hpp"

#include <span>
#include <vector>

namespace kernelbind {

/// Checks a list that came from the user: it may be null only when empty, and holds no null.
std::span<const cl_event> event_list(const cl_event *events, cl_uint count);

/// Waits for all the events, of any contexts, then throws if one of their commands failed.
void wait_for(std::span<const cl_event> events);

/// A wait list for a command on one queue. OpenCL takes only its context's events, so each other
/// one is replaced by a user event that follows it. Throws if any event has failed already.
class WaitList {
public:
  WaitList(const Queue &queue, std::span<const cl_event> events);

  cl_uint size() const { return static_cast<cl_uint>(events_.size()); }
  /// Null when empty, as OpenCL demands.
  const cl_event *data() const { return events_.empty() ? nullptr : events_.data(); }

private:
  std::span<const cl_event> events_;
  std::vector<cl_event> replaced_;
  std::vector<Ref<cl_event>> proxies_;
};

} // namespace kernelbind
