// Loads and stores of ELEMENT, which is half if IS_HALF and otherwise float. Indices count
// elements, and those of the wide forms are multiples of 4.

// NVIDIA's buffers are always aligned, and its vload4 is four loads. Others may use host memory.
//@ define: IS_NVIDIA = device.nvidia_sm > 0
// Its compiler counts its warnings on the program's standard error.
//@ options: -w

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")

INLINE float4 load_floats(global const float *buffer, int at) {
  return IS_NVIDIA ? *(global const float4 *)(buffer + at) : vload4(0, buffer + at);
}

INLINE void store_floats(global float *buffer, int at, float4 values) {
  if (IS_NVIDIA)
    *(global float4 *)(buffer + at) = values;
  else
    vstore4(values, 0, buffer + at);
}

#if IS_HALF
#define ELEMENT half
#define load(buffer, at) vload_half(0, (buffer) + (at))
#define store(buffer, at, value) vstore_half_rte(value, 0, (buffer) + (at))
#if IS_NVIDIA
// NVIDIA's vloada_half4 is four loads too.
INLINE float4 load4(global const half *buffer, int at) {
  const uint2 bits = *(global const uint2 *)(buffer + at);
  return vload_half4(0, (const half *)&bits);
}

INLINE uint round_pair(float2 values) {
  uint bits;
  __asm__("{ .reg .f16 low, high; cvt.rn.f16.f32 low, %1; cvt.rn.f16.f32 high, %2;"
          " mov.b32 %0, {low, high}; }"
          : "=r"(bits)
          : "f"(values.x), "f"(values.y));
  return bits;
}

INLINE void store4(global half *buffer, int at, float4 values) {
  *(global uint2 *)(buffer + at) = (uint2)(round_pair(values.lo), round_pair(values.hi));
}
#else
#define load4(buffer, at) vload_half4(0, (buffer) + (at))
#define store4(buffer, at, values) vstore_half4_rte(values, 0, (buffer) + (at))
#endif
#else
#define ELEMENT float
#define load(buffer, at) (buffer)[at]
#define store(buffer, at, value) ((buffer)[at] = (value))
#define load4 load_floats
#define store4 store_floats
#endif

INLINE float component(float4 values, int index) {
  return index == 0 ? values.x : index == 1 ? values.y : index == 2 ? values.z : values.w;
}
