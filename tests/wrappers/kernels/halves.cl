#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void widen(half value, global float *out) { *out = value; }
