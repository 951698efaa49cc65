#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void store(half value, global half *out) { *out = value; }
