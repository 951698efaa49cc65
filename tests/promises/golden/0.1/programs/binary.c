#include "expect.h"
#include "sealed.kb.h"

int main(void) {
  cl_int values[2] = {1, 2};
  cl_mem memory = NULL;
  MUST(kb_create_buffer(NULL, 0, sizeof values, values, &memory));
  MUST(sealed_twice(&(kb_launch){.global = kb_range1(2)}, memory));
  MUST(kb_read_buffer(NULL, memory, 0, sizeof values, values));
  EXPECT(values[0] == 2 && values[1] == 4);

  cl_uint form = KB_FORM_SOURCE;
  MUST(kb_get_form(kb_find_kernel(sealed_module(), "twice"), NULL, &form, NULL));
  EXPECT(form == KB_FORM_SPIRV);
  clReleaseMemObject(memory);
  return 0;
}
