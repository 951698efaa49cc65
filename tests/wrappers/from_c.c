#include "from_c.h"

#include "kinds.kb.h"

cl_int saxpy_three_ways(size_t n, cl_mem x, cl_mem y) {
  const kb_launch how = {.global = kb_range1(n)};
  const double two = 2;
  kb_bound *bound = NULL;
  cl_int status = kinds_saxpy(&how, two, x, y);
  if (status == CL_SUCCESS)
    status = kinds_saxpy_bind(&bound, 3, x, y);
  if (status == CL_SUCCESS)
    status = kb_launch_bound(&how, bound);
  kb_release_bound(bound);
  if (status == CL_SUCCESS)
    status = kinds_saxpy_with(&how, &(kinds_saxpy_args){.y = y, .x = x, .a = 4});
  return status;
}

cl_int saxpy_without_y(size_t n, cl_mem x) {
  const kb_launch how = {.global = kb_range1(n)};
  return kinds_saxpy_with(&how, &(kinds_saxpy_args){.a = 4, .x = x});
}
