// Leaves two bad launches that nothing waits for: one in a context that it releases, and one on a
// queue that is gone at exit.
#include "jobs.kb.hpp"

#include <kernelbind/kernelbind.hpp>

namespace {

void overrun(int index) {
  const kb::queue queue(kb::default_device());
  const kb::buffer<cl_int> out(4, queue), where(std::vector{index}, queue);
  jobs::put(kb::launch(1).on(queue), out, where);
}

} // namespace

int main() try {
  overrun(8);
  kb_release_context(kb_default_context());
  overrun(9);
} catch (const std::exception &) {
  return 1;
}
