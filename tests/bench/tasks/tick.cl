kernel void tick(global uint *count) { *count += 1; }
