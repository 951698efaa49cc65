#pragma OPENCL EXTENSION cl_intel_channels : enable
channel uint line;

kernel void produce(uint value) { write_channel_intel(line, value); }

kernel void consume(global uint *value) { *value = read_channel_intel(line); }
