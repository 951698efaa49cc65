#include "library.kb.h"

KB_API cl_int plugin_run(cl_mem out) {
  const kb_launch how = {.global = kb_range1(1)};
  return library_answer(&how, out);
}

KB_API cl_int plugin_start_build(void) { return kb_start_build(library_module(), NULL); }
