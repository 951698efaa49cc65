#include "table.kb.h"

#include <stdio.h>

int main(void) {
  const kb_launch once = {.global = kb_range1(1)};
  cl_int value = 99999;
  cl_mem buffer = NULL;
  if (kb_create_buffer(NULL, 0, sizeof value, &value, &buffer) || table_look_up(&once, buffer) ||
      kb_read_buffer(NULL, buffer, 0, sizeof value, &value)) {
    puts(kb_last_error());
    return 1;
  }
  clReleaseMemObject(buffer);
  printf("%d\n", value);
  return 0;
}
