/* What the C of any page takes for granted. */
#include "blas.kb.h"
#include "blur.kb.h"

#include <stdio.h>

extern size_t n, w, h;
extern cl_mem x, y, in, out;
extern cl_command_queue queue;
extern cl_event ready, done;
extern kb_launch how;
