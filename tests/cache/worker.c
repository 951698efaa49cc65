/* usage: worker FACTOR live|die
 *
 * Runs a kernel built with FACTOR, and says by its exit status where the program came from. With
 * "die" it is killed half way through writing to the cache. */
#include "scale.kb.h"
#include "write_faults.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FAILED = 1, WRONG = 2, LOADED = 10, BUILT = 11, COUNT = 16 };

int main(int argc, char **argv) {
  if (argc != 3)
    return FAILED;
  if (strcmp(argv[2], "die") == 0)
    set_write_fault(WRITES_KILL);
  char options[32];
  snprintf(options, sizeof options, "-DFACTOR=%s", argv[1]);

  const kb_launch how = {.global = kb_range1(COUNT)};
  cl_int values[COUNT];
  cl_mem out = NULL;
  kb_cache_info cache;
  if (kb_set_options(scale_module(), options) ||
      kb_create_buffer(NULL, 0, sizeof values, NULL, &out) || scale_fill(&how, out) ||
      kb_read_buffer(NULL, out, 0, sizeof values, values) || kb_get_cache_info(&cache)) {
    fprintf(stderr, "%s\n", kb_last_error());
    return FAILED;
  }
  clReleaseMemObject(out);
  for (int i = 0; i < COUNT; ++i)
    if (values[i] != atoi(argv[1]) * i)
      return WRONG;
  return cache.hits > 0 ? LOADED : BUILT;
}
