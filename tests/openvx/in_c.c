#include "pixels.kb.h"

#include <VX/vxu.h>
#include <kernelbind/openvx.h>

vx_node add_in_c(vx_graph graph, vx_image in, cl_mem out, int is_wrong) {
  const cl_uchar amount = 3;
  const kb_node_arg right[] = {KB_NODE_OBJECT(in), KB_NODE_VALUE(amount), KB_NODE_VALUE(out)};
  const kb_node_arg wrong[] = {KB_NODE_OBJECT(in), KB_NODE_VALUE(is_wrong), KB_NODE_VALUE(out)};
  const kb_launch how = {.global = kb_range1(16)};
  return kb_create_node(graph, kb_find_kernel(pixels_module(), "add"), &how,
                        is_wrong ? wrong : right, 3);
}
