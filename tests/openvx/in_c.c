#include "../promises/golden/0.1/generated/world.kb.h"
#include "pixels.kb.h"

#include <VX/vxu.h>
#include <kernelbind/openvx.h>

vx_node add_in_c(vx_graph graph, vx_image in, cl_mem out, int is_wrong) {
  const cl_uchar amount = 3;
  const kb_openvx_arg right[] = {KB_OPENVX_OBJECT(in), KB_OPENVX_VALUE(amount),
                                 KB_OPENVX_VALUE(out)};
  const kb_openvx_arg wrong[] = {KB_OPENVX_OBJECT(in), KB_OPENVX_VALUE(is_wrong),
                                 KB_OPENVX_VALUE(out)};
  const kb_launch how = {.global = kb_range1(16)};
  return kb_openvx_create_node(graph, kb_find_kernel(pixels_module(), "add"), &how,
                               is_wrong ? wrong : right, 3);
}

vx_node old_saxpy_in_c(vx_graph graph, float a, vx_tensor x, cl_mem y) {
  const kb_openvx_arg args[] = {KB_OPENVX_VALUE(a), KB_OPENVX_OBJECT(x), KB_OPENVX_VALUE(y)};
  const kb_launch how = {.global = kb_range1(2)};
  return kb_openvx_create_node(graph, kb_find_kernel(world_module(), "saxpy"), &how, args, 3);
}
