// How the work is divided. On a CPU a work-item takes a band of rows, in loops that the compiler
// vectorises. Elsewhere `across` work-items share each row; whoever includes this has named that.
//@ suits: device.kind == "cpu" || device.kind == "gpu" || device.kind == "simulator"
//@ let: by_rows = device.kind == "cpu",
//@   group_x = by_rows ? 1 : min(height < 8 ? 256 : 32, device.max_group_items),
//@   group_y = by_rows ? 1 : min(256, device.max_group_items) / group_x,
//@   items_x = by_rows ? 1 : round_up(across, group_x),
//@   items_y = by_rows ? min(height, 8 * device.compute_units) : round_up(height, group_y)
//@ define: BY_ROWS = by_rows
#include "openvx/planes/plane.h"

#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)
#define ROLLED _Pragma("unroll 1")
#define DISTINCT_PLANE(type, name) global type *restrict name, int name##_offset, int name##_pitch

#if BY_ROWS
// The hint stops Intel's compiler from vectorising across work-items.
#define KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(float16)))
#define FOR_MY_ROWS(y)                                             \
  for (int y = height * get_global_id(1) / get_global_size(1),     \
           end = height * (get_global_id(1) + 1) / get_global_size(1); y < end; ++y)
#else
#define KERNEL kernel
#define FOR_MY_ROWS(y) for (int y = get_global_id(1), once = y < height; once; once = 0)
#endif

/// `count` elements that move 16 bytes at a time. NVIDIA's vloadN would move them one by one. With
/// uint4 in the union, Clang would make integers of 128 bits, which Oclgrind lacks.
#define PACKET(type, count) union { uint words[(count) * sizeof(type) / 4]; type at[count]; }
#define LOAD(packet, from) \
  UNROLLED(part, sizeof packet / 16) \
    spread(((global const uint4 *)(from))[part], packet.words + 4 * part)
#define STORE(packet, to) \
  UNROLLED(part, sizeof packet / 16) ((global uint4 *)(to))[part] = joined(packet.words + 4 * part)
INLINE void spread(uint4 from, uint *to) {
  to[0] = from.x, to[1] = from.y, to[2] = from.z, to[3] = from.w;
}
INLINE uint4 joined(const uint *from) { return (uint4)(from[0], from[1], from[2], from[3]); }
#define IS_ALIGNED(pointer) ((size_t)(pointer) % 16 == 0)
