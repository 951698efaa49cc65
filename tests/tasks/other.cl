kernel void blend(uint count, global const uint *from, uint from_count, global uint *to, uint salt) {
  const uint i = get_global_id(0);
  if (i < count)
    to[i] = (to[i] << 5) - to[i] + salt + from[i % from_count];
}

kernel void mark(global uint *to) { to[get_global_id(0)] = 100 + get_global_size(0); }

kernel void take(global uint *from, global uint *to) { to[0] = from[0] SPOIL; }
