// From filters x channels x taps to filters x `depth` packets, in which each tap has `pitch` channels.
kernel void pack_weights(global const ELEMENT *restrict weights, global uint4 *restrict packed,
                         uint channels, uint pitch, uint taps, uint depth, uint packets) {
  const uint packet = get_global_id(0), filter = packet / depth;
  if (packet >= packets)
    return;
  uint bits[PACK];
  UNROLLED for (int e = 0; e < PACK; ++e) {
    const uint term = packet % depth * PACK + e, tap = term / pitch, channel = term % pitch;
    const bool is_weight = tap < taps && channel < channels;
    bits[e] = is_weight ? bits_at(weights, (filter * channels + channel) * taps + tap) : 0;
    if (!IS_HALF)
      bits[e] = round_to_tf32(bits[e]);
  }
  packed[packet] = join_bits(bits);
}
