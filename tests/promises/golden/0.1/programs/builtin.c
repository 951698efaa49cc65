#include "expect.h"
#include "ops.kb.h"

#include <kernelbind/builtins.h>

#include <string.h>

int main(void) {
  cl_int values[4] = {1, 2, 3, 4}, bias = 100;
  cl_mem x = NULL, y = NULL, table = NULL;
  MUST(kb_create_buffer(NULL, 0, sizeof values, values, &x));
  MUST(kb_create_buffer(NULL, 0, sizeof values, NULL, &y));
  MUST(kb_create_buffer(NULL, 0, sizeof bias, &bias, &table));
  MUST(kb_freeze_buffer(table));

  kb_launch how = {.global = kb_range1(4)};
  MUST(ops_acme_scale_i32(&how, 10, x, table, y));
  EXPECT(strcmp(kb_last_implementation(), "pairs") == 0);
  MUST(ops_pocl_arith_add_i32(&how, x, y, y));
  how.global = kb_range1(3);
  MUST(ops_acme_scale_i32(&how, 2, y, table, y));
  EXPECT(strcmp(kb_last_implementation(), "semantics") == 0);
  MUST(kb_read_buffer(NULL, y, 0, sizeof values, values));
  EXPECT(values[0] == 322 && values[2] == 366 && values[3] == 144);

  EXPECT(ops_acme_scale_i32(&how, 13, x, table, y) != CL_SUCCESS);
  EXPECT(strstr(kb_last_error(), "that gain is unlucky"));
  MUST(kb_verify_builtin(kb_find_kernel(ops_module(), "acme_scale_i32"), NULL, NULL, 1, NULL, NULL));

  MUST(kb_thaw_buffer(table));
  clReleaseMemObject(x);
  clReleaseMemObject(y);
  clReleaseMemObject(table);
  return 0;
}
