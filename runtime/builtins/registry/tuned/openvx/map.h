// The kernel of a function that needs no neighbours. A row has `units` units, which are usually
// pixels. APPLY(a, b, out) makes a unit of the result from a unit of each input, given as arrays.
// Whoever includes this has defined it, PARAMETERS, and the types A and OUT, and B if it is used.
#ifndef A_COUNT // The elements in a unit of each plane.
#define A_COUNT 1
#endif
#ifndef OUT_COUNT
#define OUT_COUNT 1
#endif
#ifndef B_COUNT
#define B_COUNT 1
#endif
#ifndef B_ROWS // The rows of the result that share a row of the second input.
#define B_ROWS 1
#endif
#ifdef B
#define HAS_B 1
#else
#define HAS_B 0
#define B uchar
#endif
#define UNITS (16 / B_COUNT) // For a work-item that does not take whole rows.

#define MAP_UNIT(x)                                                  \
  {                                                                  \
    A a[A_COUNT];                                                    \
    B b[B_COUNT];                                                    \
    OUT out[OUT_COUNT];                                              \
    UNROLLED(i, A_COUNT) a[i] = from_a[x * A_COUNT + i];             \
    UNROLLED(i, B_COUNT) b[i] = HAS_B ? from_b[x * B_COUNT + i] : 0; \
    APPLY(a, b, out);                                                \
    UNROLLED(i, OUT_COUNT) to[x * OUT_COUNT + i] = out[i];           \
  }

KERNEL void map(DISTINCT_PLANE(const A, first), DISTINCT_PLANE(const B, second),
                DISTINCT_PLANE(OUT, result), int units, int height PARAMETERS) {
  FOR_MY_ROWS(y) {
    global const A *from_a = ROW(first, y);
    global const B *from_b = ROW(second, y / B_ROWS);
    global OUT *to = ROW(result, y);
#if BY_ROWS
    for (long x = 0; x < units; ++x)
      MAP_UNIT(x)
#else
    const int start = get_global_id(0) * UNITS;
    if (start + UNITS <= units && IS_ALIGNED(from_a) && IS_ALIGNED(to) &&
        IS_ALIGNED(from_b)) { // Without B, that is null.
      PACKET(A, UNITS * A_COUNT) a;
      PACKET(B, UNITS * B_COUNT) b;
      PACKET(OUT, UNITS * OUT_COUNT) out;
      LOAD(a, from_a + start * A_COUNT);
      if (HAS_B)
        LOAD(b, from_b + start * B_COUNT);
      UNROLLED(unit, UNITS)
        APPLY((a.at + unit * A_COUNT), (b.at + unit * B_COUNT), (out.at + unit * OUT_COUNT));
      STORE(out, to + start * OUT_COUNT);
    } else {
      ROLLED for (int x = start; x < lesser(start + UNITS, units); ++x)
        MAP_UNIT(x)
    }
#endif
  }
}
