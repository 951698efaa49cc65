#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void halve(global double *x) { x[0] /= 2; }
