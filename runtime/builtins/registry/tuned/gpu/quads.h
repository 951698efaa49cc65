// Loads and stores of up to four elements. elements.h comes first.

// Four elements as they are in memory. Converting them waits for the load, so it is left for later.
#if IS_HALF
typedef ushort Bits;
typedef ushort4 Bits4;
typedef uint2 Stored;
INLINE Stored join(Bits4 bits) { return as_uint2(bits); }
INLINE float4 widen(Stored quad) { return vload_half4(0, (const half *)&quad); }
#else
typedef float Bits;
typedef float4 Bits4, Stored;
INLINE Stored join(Bits4 bits) { return bits; }
INLINE float4 widen(Stored quad) { return quad; }
#endif

// The elements at[0] to at[count - 1], then zeros.
INLINE Stored gather_quad(global const ELEMENT *buffer, int4 at, int count) {
  global const Bits *bits = (global const Bits *)buffer;
  return join((Bits4)(count > 0 ? bits[at.x] : 0, count > 1 ? bits[at.y] : 0,
                           count > 2 ? bits[at.z] : 0, count > 3 ? bits[at.w] : 0));
}

// The first `count` of four elements that are `step` apart, then zeros. If is_wide, the elements
// are neighbours and aligned, and none or all are wanted.
INLINE Stored load_quad(global const ELEMENT *buffer, int at, int step, int count, bool is_wide) {
  if (!is_wide)
    return gather_quad(buffer, at + step * (int4)(0, 1, 2, 3), count);
  if (count <= 0)
    return 0;
  return IS_NVIDIA ? *(global const Stored *)(buffer + at)
                   : join(vload4(0, (global const Bits *)buffer + at));
}

INLINE void store_quad(global ELEMENT *buffer, int at, int step, int count, bool is_wide,
                       float4 values) {
  if (is_wide && count > 0)
    store4(buffer, at, values);
  UNROLLED for (int lane = 0; lane < 4; ++lane)
    if (!is_wide && lane < count)
      store(buffer, at + lane * step, component(values, lane));
}
