/* The same launches, made in several ways. */
#ifndef CONTEST_H
#define CONTEST_H

#include <kernelbind/options.h>

KB_BEGIN_C

enum { buffer_count = 12 };

/* Launch `n` takes the number n. Its other numbers are `n & changing`, and its buffers are the set
 * `n & changing & 1`. */
typedef struct contest {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_mem buffers[2][buffer_count];
  int many;     /* 25 arguments, else 3 */
  int changing; /* all ones if every argument changes, zero if one does */
  int launches;
} contest;

#define FEW_ARGUMENTS(b, n) b[0], b[1], n
#define MANY_ARGUMENTS(b, n, i, f, l)                                                              \
  b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9], b[10], b[11], n, i, i, i, i, f, f,   \
      f, f, l, l, l, l

/* Launches that alternate between two sets of options take their numbers in the order 0, 2, 1, 3.
 * Otherwise each set's cl_kernel would always get the same buffers, and could skip them. */
#define ALTERNATING_NUMBER(count) (((count) & ~3) | ((count) & 1) << 1 | ((count) >> 1 & 1))
#define FIRST_OPTIONS "-DBONUS=1"
#define SECOND_OPTIONS "-DBONUS=3"
enum { mean_bonus = 2 };

/* Each returns the first failure. */
cl_int launch_raw(const contest *c);
cl_int launch_raw_changes(const contest *c);
cl_int launch_c_wrapper(const contest *c);
cl_int launch_c_alternating(const contest *c, const kb_option_set *const options[2]);

KB_END_C

#ifdef __cplusplus
#include <functional>
#include <vector>

/// Makes a contest's launches. What a program would make once is made beforehand.
using Runner = std::function<void()>;

Runner kernel_functor(const contest &c);
Runner boost_compute(const contest &c);
Runner cpp_wrapper(const contest &c, bool with_event);
Runner cpp_alternating(const contest &c);
/// Makes the kb::launch for each call too.
Runner cpp_new_launches(const contest &c, bool alternates);

/// The contest's buffers in a library's own class.
template <class Buffer>
std::vector<Buffer> wrap_buffers(const contest &c, auto wrap) {
  std::vector<Buffer> wrapped;
  for (const auto &set : c.buffers)
    for (cl_mem buffer : set)
      wrapped.push_back(wrap(buffer));
  return wrapped;
}

/// Calls `few` or `many` with each launch's arguments.
void for_each_launch(const contest &c, const auto &buffers, auto &&few, auto &&many) {
  const auto *const first = buffers.data();
  for (cl_int n = 0; n < c.launches; ++n) {
    const cl_int i = n & c.changing;
    const auto *b = i & 1 ? first + buffer_count : first;
    if (c.many)
      many(b, n, i, static_cast<cl_float>(i), cl_long{i});
    else
      few(b, n);
  }
}
#endif

#endif
