/* Solves particle transport in a cube by discrete ordinates. Each rank has a slab of the layers,
 * and the wavefront of each octant passes from one to the next. */
#include "inner.kb.h"
#include "outer.kb.h"
#include "problem.h"

#ifdef SWEEP_MPI
#include <kernelbind/mpi.h>
static kb_mpi_group *world;
#endif

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static Problem p;
static int rank = 0, ranks = 1;
static inner_Slab slab;
static cl_command_queue face_queue;
static cl_mem mu, eta, xi, total, scatter, material, outer_source, source;
static cl_mem flux, inner_flux, outer_flux, angular_flux, face_x, face_y, face_z, shares;

static void check(cl_int status) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "sweep: %s\n", *kb_last_error() ? kb_last_error() : kb_status_name(status));
    exit(1);
  }
}

static cl_mem make_buffer(size_t bytes, const void *data) {
  cl_mem buffer;
  check(kb_create_buffer(NULL, 0, bytes, data, &buffer));
  return buffer;
}

static void make_buffers(void) {
  const size_t edge = (size_t)p.side * p.rays * sizeof(double), values = p.values * sizeof(double);
  mu = make_buffer(sizeof p.mu, p.mu);
  eta = make_buffer(sizeof p.eta, p.eta);
  xi = make_buffer(sizeof p.xi, p.xi);
  total = make_buffer(sizeof p.total, p.total);
  scatter = make_buffer(sizeof p.scatter, p.scatter);
  material = make_buffer(p.cells * sizeof(int), NULL);
  outer_source = make_buffer(values, NULL);
  source = make_buffer(values, NULL);
  flux = make_buffer(values, NULL);
  inner_flux = make_buffer(values, NULL);
  outer_flux = make_buffer(values, NULL);
  angular_flux = make_buffer(values * (size_t)p.angles, NULL);
  face_x = make_buffer(edge * (size_t)p.layers, NULL);
  face_y = make_buffer(edge * (size_t)p.layers, NULL);
  face_z = make_buffer(edge * (size_t)p.side, NULL);
  shares = make_buffer(SHARES * sizeof(double), NULL);
}

static int is_rank(int other) { return other >= 0 && other < ranks; }

/* The face between slabs is filled and sent on a second queue, while the first adds up the flux. */
static void sweep_octant(int octant) {
  const size_t face = (size_t)p.side * (size_t)p.side * p.rays;
  const int step = octant & 4 ? -1 : 1, planes = 2 * p.side + p.layers - 2;
  cl_event filled, swept;
  if (!is_rank(rank - step))
    check(inner_clear_face(&(kb_launch){face_queue, kb_range1(face), .event = &filled}, face_z));
#ifdef SWEEP_MPI
  const kb_mpi_data data = kb_mpi_slice(face_z, KB_MPI_DOUBLE, 0, face);
  if (is_rank(rank - step))
    check(
        kb_mpi_receive(&(kb_transfer){face_queue, .event = &filled}, world, data, rank - step, 0));
#endif
  check(kb_flush(face_queue));

  for (int plane = 0; plane < planes; ++plane) {
    const kb_launch how = {.global = kb_range3(p.rays, (size_t)p.side, (size_t)p.layers),
                           .wait = &filled,
                           .wait_count = plane == 0,
                           .event = plane == planes - 1 ? &swept : NULL};
    check(inner_sweep_plane(&how, p.side, p.side, p.layers, p.angles, p.groups, plane, octant & 1,
                            octant & 2, octant & 4, p.width, p.width, p.width, mu, eta, xi,
                            material, total, source, face_x, face_y, face_z, angular_flux));
  }
  check(
      inner_add_octant(&(kb_launch){.global = kb_range1(p.values)}, p.angles, angular_flux, flux));
  check(kb_flush(kb_default_queue()));

  check(clEnqueueBarrierWithWaitList(face_queue, 1, &swept, NULL));
#ifdef SWEEP_MPI
  if (is_rank(rank + step))
    check(kb_mpi_send(&(kb_transfer){.queue = face_queue}, world, data, rank + step, 0));
#endif
  clReleaseEvent(filled);
  clReleaseEvent(swept);
}

static int has_converged_everywhere(void) {
  double changes[SHARES];
  check(kb_read_buffer(NULL, shares, 0, sizeof changes, changes));
#ifdef SWEEP_MPI
  /* Only the host needs the result, which kb_mpi_reduce would take back to the device. */
  MPI_Allreduce(MPI_IN_PLACE, changes, SHARES, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
#endif
  return has_converged(&p, changes);
}

static int solve(void) {
  const kb_launch each = {.global = kb_range1(p.values)}, shared = {.global = kb_range1(SHARES)};
  int sweeps = 0;
  check(outer_set_up(&(kb_launch){.global = kb_range1(p.cells)}, slab, material, inner_flux,
                     outer_flux));
  for (int outer = 0; outer < p.most_outer; ++outer) {
    check(outer_gather_source(&each, slab, material, scatter, outer_flux, outer_source));
    for (int inner = 0; inner < p.most_inner; ++inner) {
      check(
          inner_add_source(&each, slab, material, scatter, outer_source, inner_flux, source, flux));
      for (int octant = 0; octant < OCTANTS; ++octant)
        sweep_octant(octant);
      ++sweeps;
      check(inner_measure_change(&shared, slab, flux, inner_flux, shares));
      if (has_converged_everywhere())
        break;
    }
    check(outer_measure_change(&shared, slab, flux, outer_flux, shares));
    if (has_converged_everywhere())
      break;
  }
  return sweeps;
}

int main(int argc, char **argv) {
#ifdef SWEEP_MPI
  check(kb_mpi_open(MPI_COMM_WORLD, &world));
  check(kb_mpi_assign_device(world));
  rank = kb_mpi_rank(world), ranks = kb_mpi_size(world);
#endif
  p = read_problem(argc, argv, rank, ranks);
  slab = (inner_Slab){p.side, p.first_z, p.layers, p.angles, p.groups};
  check(kb_create_queue(NULL, NULL, 0, &face_queue));
  make_buffers();

  Answer answer = {.seconds = HUGE_VAL, .flux = allocate(p.values, sizeof(double))};
  for (int run = 0; run < p.runs; ++run) {
    const double start = now();
    answer.sweeps = solve();
    answer.seconds = fmin(answer.seconds, now() - start);
  }

  check(outer_checksum(&(kb_launch){.global = kb_range1(SHARES)}, slab, flux, shares));
#ifdef SWEEP_MPI
  const kb_mpi_data data = kb_mpi_slice(shares, KB_MPI_ULONG, 0, SHARES);
  check(kb_mpi_reduce(NULL, world, data, data, KB_MPI_SUM));
  check(kb_mpi_close(world));
#endif
  check(kb_read_buffer(NULL, shares, 0, sizeof answer.checksums, answer.checksums));
  check(kb_read_buffer(NULL, flux, 0, p.values * sizeof(double), answer.flux));
  char device[256];
  check(clGetDeviceInfo(kb_default_device(), CL_DEVICE_NAME, sizeof device, device, NULL));
  const int status = report(&p, device, &answer);
  free(answer.flux);
  return status;
}
