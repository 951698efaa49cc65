kernel void tick(global uint *count) { *count += 1; }

kernel void peek(global const uint *all, global uint *first) { *first = *all; }
