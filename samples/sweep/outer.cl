// The outer loop, which carries particles from one energy group to another.
#include "common.clh"

/// Puts material 1 in the middle of the cube and material 0 around it, with no flux yet.
kernel void set_up(Slab slab, global int *material, global double *inner_flux,
                   global double *outer_flux) {
  const size_t cell = get_global_id(0);
  const int3 at = (int3)((int)(cell % slab.side), (int)(cell / slab.side % slab.side),
                         (int)(cell / slab.side / slab.side) + slab.first_z);
  material[cell] = all(4 * at >= slab.side) && all(3 * at < 2 * slab.side);
  for (int group = 0; group < slab.groups; ++group)
    inner_flux[cell * slab.groups + group] = outer_flux[cell * slab.groups + group] = 0;
}

/// What each group gets from the emitter and from the others. `scatter` is [material][to][from].
kernel void gather_source(Slab slab, global const int *material, global const double *scatter,
                          global const double *flux, global double *source) {
  const size_t cell = get_global_id(0) / slab.groups;
  const int to = get_global_id(0) % slab.groups;
  double sum = material[cell] == 1 ? 1.0 : 0.01;
  for (int from = 0; from < slab.groups; ++from)
    if (from != to)
      sum += scatter[(material[cell] * slab.groups + to) * slab.groups + from] *
             flux[cell * slab.groups + from];
  source[get_global_id(0)] = sum;
}

kernel void measure_change(Slab slab, global const double *flux, global double *before,
                           global double *changes) {
  changes[get_global_id(0)] = take_change(slab, flux, before);
}

/// Shares of a checksum of the flux's bits, whose sum is the same however the cube is split.
kernel void checksum(Slab slab, global const double *flux, global ulong *shares) {
  const ulong first = (ulong)slab.first_z * slab.side * slab.side * slab.groups;
  ulong sum = 0;
  for (size_t i = get_global_id(0); i < count_values(slab); i += get_global_size(0))
    sum += as_ulong(flux[i]) * (2 * (first + i) + 1);
  shares[get_global_id(0)] = sum;
}
