#include "calls.kb.hpp"
#include "contest.h"

Runner cpp_wrapper(const contest &c, bool with_event) {
  const kb::queue queue = kb::queue::borrow(c.queue);
  const auto buffers =
      wrap_buffers<kb::buffer<cl_long>>(c, [](cl_mem raw) { return kb::borrow<cl_long>(raw); });
  return [=] {
    kb::launch how = kb::launch(1).on(queue);
    if (!with_event)
      how.no_event();
    for_each_launch(
        c, buffers, [&](auto *b, cl_int n) { calls::few(how, FEW_ARGUMENTS(b, n)); },
        [&](auto *b, cl_int n, cl_int i, cl_float f, cl_long l) {
          calls::many(how, MANY_ARGUMENTS(b, n, i, f, l));
        });
  };
}
