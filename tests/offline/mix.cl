uint mix_bits(uint value) { return value ^ (value >> 3); }
