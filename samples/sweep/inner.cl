// The inner loop, which streams particles through the cube and scatters them within their group.
#include "common.clh"

/// Adds scattering within the group to the outer loop's source, and starts a new sum of flux.
kernel void add_source(Slab slab, global const int *material, global const double *scatter,
                       global const double *outer_source, global const double *last_flux,
                       global double *source, global double *flux) {
  const size_t i = get_global_id(0);
  const int group = i % slab.groups;
  const int row = material[i / slab.groups] * slab.groups + group;
  source[i] = outer_source[i] + scatter[row * slab.groups + group] * last_flux[i];
  flux[i] = 0;
}

/// Nothing enters the cube from outside.
kernel void clear_face(global double *face) { face[get_global_id(0)] = 0; }

/// Solves the cells whose distances from the octant's corner add up to `plane`, by diamond
/// differences. They need only the plane before, which left what flows on in the three faces.
kernel void sweep_plane(int nx, int ny, int nz, int angles, int groups, int plane, int back_x,
                        int back_y, int back_z, double dx, double dy, double dz,
                        constant double *mu, constant double *eta, constant double *xi,
                        global const int *material, global const double *total,
                        global const double *source, global double *face_x, global double *face_y,
                        global double *face_z, global double *angular_flux) {
  const int j = get_global_id(1), k = get_global_id(2), i = plane - j - k;
  if (i < 0 || i >= nx)
    return;
  const size_t x = back_x ? nx - 1 - i : i, y = back_y ? ny - 1 - j : j;
  const size_t z = back_z ? nz - 1 - k : k, cell = (z * ny + y) * nx + x;
  const int ray = get_global_id(0), rays = angles * groups;
  const int angle = ray % angles, group = ray / angles;
  face_x += (z * ny + y) * rays + ray;
  face_y += (z * nx + x) * rays + ray;
  face_z += (y * nx + x) * rays + ray;

  const double in_x = i == 0 ? 0 : *face_x, in_y = j == 0 ? 0 : *face_y, in_z = *face_z;
  const double cx = 2 * mu[angle] / dx, cy = 2 * eta[angle] / dy, cz = 2 * xi[angle] / dz;
  const double centre = (source[cell * groups + group] + cx * in_x + cy * in_y + cz * in_z) /
                        (total[material[cell] * groups + group] + cx + cy + cz);
  *face_x = 2 * centre - in_x;
  *face_y = 2 * centre - in_y;
  *face_z = 2 * centre - in_z;
  angular_flux[cell * rays + ray] = centre;
}

/// Adds an octant's angles, which all weigh the same, to the flux.
kernel void add_octant(int angles, global const double *angular_flux, global double *flux) {
  const size_t i = get_global_id(0);
  double sum = 0;
  for (int angle = 0; angle < angles; ++angle)
    sum += angular_flux[i * angles + angle];
  flux[i] += sum / (8 * angles);
}

kernel void measure_change(Slab slab, global const double *flux, global double *before,
                           global double *changes) {
  changes[get_global_id(0)] = take_change(slab, flux, before);
}
