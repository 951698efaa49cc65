/* The same equations with none of the wavefront: one ray at a time, through plain nested loops. */
#include "problem.h"

#include <math.h>
#include <stdlib.h>

static int is_central(const Problem *p, size_t at) {
  return 4 * at >= (size_t)p->side && 3 * at < 2 * (size_t)p->side;
}

static size_t material_of(const Problem *p, size_t cell) {
  const size_t n = (size_t)p->side;
  return is_central(p, cell % n) && is_central(p, cell / n % n) && is_central(p, cell / n / n);
}

static void add_ray(const Problem *p, int octant, int angle, size_t group, const double *source,
                    double *flux) {
  const size_t n = (size_t)p->side, groups = (size_t)p->groups;
  const double cx = 2 * p->mu[angle] / p->width, cy = 2 * p->eta[angle] / p->width;
  const double cz = 2 * p->xi[angle] / p->width;
  double *from_below = allocate(n * n, sizeof(double));
  for (size_t k = 0; k < n; ++k) {
    double *from_behind = allocate(n, sizeof(double));
    for (size_t j = 0; j < n; ++j) {
      double from_side = 0;
      for (size_t i = 0; i < n; ++i) {
        const size_t x = octant & 1 ? n - 1 - i : i, y = octant & 2 ? n - 1 - j : j;
        const size_t cell = ((octant & 4 ? n - 1 - k : k) * n + y) * n + x;
        const double gain = source[cell * groups + group] + cx * from_side + cy * from_behind[i] +
                            cz * from_below[j * n + i];
        const double centre =
            gain / (p->total[material_of(p, cell) * groups + group] + cx + cy + cz);
        from_side = 2 * centre - from_side;
        from_behind[i] = 2 * centre - from_behind[i];
        from_below[j * n + i] = 2 * centre - from_below[j * n + i];
        flux[cell * groups + group] += centre / (OCTANTS * p->angles);
      }
    }
    free(from_behind);
  }
  free(from_below);
}

/* Whether the flux is near to `before`, which then becomes it. */
static int has_settled(const Problem *p, size_t values, const double *flux, double *before) {
  int settled = 1;
  for (size_t i = 0; i < values; ++i) {
    settled &= fabs((flux[i] - before[i]) / flux[i]) < p->tolerance;
    before[i] = flux[i];
  }
  return settled;
}

double *solve_serially(const Problem *p, int *sweeps) {
  const size_t n = (size_t)p->side, groups = (size_t)p->groups, values = n * n * n * groups;
  double *flux = allocate(4 * values, sizeof(double)), *source = flux + values;
  double *inner_flux = source + values, *outer_flux = inner_flux + values;
  *sweeps = 0;
  for (int outer = 0; outer < p->most_outer; ++outer) {
    for (int inner = 0; inner < p->most_inner; ++inner) {
      for (size_t i = 0; i < values; ++i) {
        const size_t cell = i / groups, to = i % groups, material = material_of(p, cell);
        source[i] = material == 1 ? 1.0 : 0.01;
        for (size_t from = 0; from < groups; ++from)
          source[i] += p->scatter[(material * groups + to) * groups + from] *
                       (from == to ? inner_flux : outer_flux)[cell * groups + from];
        flux[i] = 0;
      }
      for (int octant = 0; octant < OCTANTS; ++octant)
        for (size_t ray = 0; ray < p->rays; ++ray)
          add_ray(p, octant, (int)(ray / groups), ray % groups, source, flux);
      ++*sweeps;
      if (has_settled(p, values, flux, inner_flux))
        break;
    }
    if (has_settled(p, values, flux, outer_flux))
      break;
  }
  return flux;
}
