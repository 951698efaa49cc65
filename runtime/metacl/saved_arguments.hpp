// The arguments that _enqueue_again launches with.
#pragma once

#include <kernelbind/abi.h>

#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace kernelbind::metacl {

using Bound = std::shared_ptr<const kb_bound>;

/// Each thread has its own for each queue, so that threads do not launch with each other's.
class SavedArguments {
public:
  Bound save(const kb_kernel &kernel, cl_command_queue queue, const kb_arg *args);

  /// The latest for the queue, else for its context; of those, this thread's come first. Throws if
  /// there are none.
  Bound find(const kb_kernel &kernel, cl_command_queue queue);

  void clear();

private:
  struct Entry {
    std::weak_ptr<const void> thread;
    cl_command_queue queue; ///< Only compared: the program may have released it.
    cl_context context;
    Bound bound;
  };

  std::mutex mutex_;
  std::map<const kb_kernel *, std::vector<Entry>> entries_; ///< The latest is last.
};

} // namespace kernelbind::metacl
