#include "calls.kb.hpp"
#include "contest.h"

Runner cpp_wrapper(const contest &c, bool with_event) {
  kb::launch how = kb::launch(1).on(c.queue);
  if (!with_event)
    how.no_event();
  // The first of each set is the total.
  const auto terms =
      wrap_buffers<kb::buffer<cl_int>>(c, [](cl_mem raw) { return kb::borrow<cl_int>(raw); });
  const auto totals =
      wrap_buffers<kb::buffer<cl_long>>(c, [](cl_mem raw) { return kb::borrow<cl_long>(raw); });
  return [=] {
    const auto total = [&](auto *b) -> auto & { return totals[b - terms.data()]; };
    for_each_launch(
        c, terms, [&](auto *b, cl_int n) { calls::few(how, total(b), b[1], n); },
        [&](auto *b, cl_int n, cl_int i, cl_float f, cl_long l) {
          calls::many(how, total(b), b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9], b[10],
                      b[11], n, i, i, i, i, f, f, f, f, l, l, l, l);
        });
  };
}
