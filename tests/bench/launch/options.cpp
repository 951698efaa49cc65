// Launches that have options of their own.
#include "calls.kb.hpp"
#include "contest.h"
#include "soak.hpp"
#include "support/scratch_folder.hpp"

#include <malloc.h>

#include <array>
#include <cstdio>

namespace {

/// `launch_for(count)` gives each call's kb::launch.
Runner with_launches(const contest &c, bool alternates, auto launch_for) {
  const auto terms =
      wrap_buffers<kb::buffer<cl_int>>(c, [](cl_mem raw) { return kb::borrow<cl_int>(raw); });
  const auto totals =
      wrap_buffers<kb::buffer<cl_long>>(c, [](cl_mem raw) { return kb::borrow<cl_long>(raw); });
  return [=] {
    for (cl_int count = 0; count < c.launches; ++count) {
      const cl_int n = alternates ? ALTERNATING_NUMBER(count) : count, i = n & c.changing;
      const size_t first = (i & 1) * size_t{buffer_count};
      const auto *b = &terms[first];
      const auto f = static_cast<cl_float>(i);
      const cl_long l = i;
      if (c.many)
        calls::many(launch_for(count), totals[first], b[1], b[2], b[3], b[4], b[5], b[6], b[7],
                    b[8], b[9], b[10], b[11], n, i, i, i, i, f, f, f, f, l, l, l, l);
      else
        calls::few(launch_for(count), totals[first], b[1], n);
    }
  };
}

} // namespace

Runner cpp_alternating(const contest &c) {
  const std::array launches{kb::launch(1).on(c.queue).options(FIRST_OPTIONS),
                            kb::launch(1).on(c.queue).options(SECOND_OPTIONS)};
  return with_launches(c, true, [=](cl_int count) -> auto & { return launches[count & 1]; });
}

Runner cpp_new_launches(const contest &c, bool alternates) {
  if (!alternates)
    return with_launches(c, false, [=](cl_int) { return kb::launch(1).on(c.queue); });
  const std::array options{kb::options(FIRST_OPTIONS), kb::options(SECOND_OPTIONS)};
  return with_launches(
      c, true, [=](cl_int count) { return kb::launch(1).on(c.queue).options(options[count & 1]); });
}

void watch_option_sets(int count, bool changes_code) {
  // The sets would push the user's own programs out of the cache.
  const kernelbind::test::ScratchFolder cache;
  kb::set_cache_dir(cache.path().string());
  const kb::buffer<cl_long> total(std::vector<cl_long>{0});
  const kb::buffer<cl_int> terms(std::vector<cl_int>{0});
  std::printf("\nResident KiB, and KiB of heap in use, after each tenth of %d sets of options:\n",
              count);
  cl_long wanted = 0;
  for (int serial = 1; serial <= count; ++serial) {
    const int bonus = changes_code ? serial : serial % 2;
    const kb::options options = kb::options().define("SERIAL", serial).define("BONUS", bonus);
    calls::few(kb::launch(1).options(options), total, terms, 0);
    wanted += bonus;
    if (total.read()[0] != wanted)
      throw std::runtime_error("a total is wrong");
    if (serial % (count / 10) == 0) {
      std::printf("%6d %9ld %9zu\n", serial, resident_kib(), mallinfo2().uordblks / 1024);
      std::fflush(stdout);
    }
  }
  kb::release_module(calls_module());
  kb::set_cache_dir(nullptr);
}
