#include "options_in_c.h"

#include "shapes.kb.h"
#include "tunable.kb.h"

cl_int accumulate_twice_in_c(cl_mem total, cl_mem term) {
  kb_option_set *options = NULL;
  kb_bound *bound = NULL;
  cl_int status = kb_create_options("-DGAIN=3", &options);
  if (!status)
    status = kb_define_int(options, "BIAS", 40);
  const kb_launch how = {.global = kb_range1(1), .options = options};
  if (!status)
    status = tunable_accumulate(&how, total, term);
  if (!status)
    status = tunable_accumulate_bind(&bound, total, term);
  if (!status)
    status = kb_launch_bound(&how, bound);
  kb_release_bound(bound);
  kb_release_options(options);
  return status;
}

cl_int round_up_in_c(cl_mem sizes) {
  const kb_launch how = {
      .global = kb_range1(10), .local = kb_range1(4), .flags = KB_LAUNCH_ROUND_UP};
  return shapes_unbound(&how, sizes);
}
