// Enqueues the launches of a tuned implementation.
#pragma once

#include "builtins/entry/launches.hpp"

namespace kernelbind::builtins {

/// Enqueues one implementation's passes. Its buffers grow to fit the largest call.
class PassRunner {
public:
  ~PassRunner();

  void enqueue(const Passes &passes, const kb_launch &how, const kb_arg *args);

private:
  Ref<cl_event> enqueue_with_buffers(const Passes &passes, const kb_launch &how,
                                     const kb_arg *args);

  Workspaces workspaces_{16};
};

} // namespace kernelbind::builtins
