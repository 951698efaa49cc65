#include "net.kb.h"

cl_int run_from_c(cl_mem image, cl_mem scores);

cl_int run_from_c(cl_mem image, cl_mem scores) {
  const kb_launch how = {.blocking = CL_TRUE};
  const net_run_args args = {.image = image, .scores = scores};
  return net_run_with(&how, &args);
}
