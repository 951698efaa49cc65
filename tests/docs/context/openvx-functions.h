#include <kernelbind/openvx.h>

extern vx_context context;
extern vx_graph graph;
