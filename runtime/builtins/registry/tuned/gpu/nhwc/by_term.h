// Packs the weights as floats, in the order of tap, channel and filter. Zeros fill each line of
// filters up to packed_pitch.
//@ keep: packed = 4 * terms * packed_pitch
//@ prepare: pack(weights, packed, filt_k, filt_c, filt_h * filt_w, packed_pitch)
//@   global(round_up(packed_pitch, 32), terms) local(32, 1)

kernel void pack(global const ELEMENT *restrict weights, global float *restrict packed, int filters,
                 int channels, int taps, int pitch) {
  const int filter = get_global_id(0), term = get_global_id(1);
  const int tap = term / channels, c = term % channels;
  if (filter < pitch)
    packed[term * pitch + filter] =
        filter < filters ? load(weights, (filter * channels + c) * taps + tap) : 0;
}
