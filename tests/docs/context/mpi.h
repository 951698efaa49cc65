#include "sim.kb.h"

extern cl_mem particles;
extern int to, tag;
