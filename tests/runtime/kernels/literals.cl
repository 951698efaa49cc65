// Stores the bytes of each macro's value, and its size.
#define PUT(index, value)                                                                          \
  {                                                                                                \
    const __typeof__(value) copy = value;                                                          \
    for (uint i = 0; i < sizeof copy; ++i)                                                         \
      bytes[8 * index + i] = ((const uchar *)&copy)[i];                                            \
    sizes[index] = sizeof copy;                                                                    \
  }

#ifndef PUT_ALL
#define PUT_ALL
#endif

kernel void put(global uchar *bytes, global int *sizes) { PUT_ALL }
