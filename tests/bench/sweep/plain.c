/* The sweep sample's host, written against OpenCL and MPI alone. It takes the GPUs, else the first
 * platform's devices. The kernels are read from SWEEP_FOLDER. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "problem.h"
#include "slab.h"

#ifdef SWEEP_MPI
#include <mpi.h>
static double *host_face;
#endif

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static Problem p;
static int rank = 0, ranks = 1;
static Slab slab;
static cl_context context;
static cl_command_queue queue, face_queue;
static cl_kernel set_up, gather_source, outer_change, checksum;
static cl_kernel add_source, clear_face, sweep_plane, add_octant, inner_change;
static cl_mem mu, eta, xi, total, scatter, material, outer_source, source;
static cl_mem flux, inner_flux, outer_flux, angular_flux, face_x, face_y, face_z, shares;

static void check(cl_int status, const char *call) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "sweep: %s failed with %d\n", call, status);
    exit(1);
  }
}
#define CHECK(call) check(call, #call)
#define SET(kernel, index, value) CHECK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

static cl_device_id choose_device(cl_uint turn) {
  cl_platform_id platforms[16];
  cl_device_id devices[64];
  cl_uint platform_count = 0, count = 0;
  CHECK(clGetPlatformIDs(16, platforms, &platform_count));
  for (cl_uint i = 0; i < platform_count && i < 16; ++i)
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 64, devices, &count) == CL_SUCCESS)
      return devices[turn % count % 64];
  CHECK(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 64, devices, &count));
  return devices[turn % count % 64];
}

static cl_program build_program(cl_device_id device, const char *text) {
  cl_int status;
  cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &status);
  check(status, "clCreateProgramWithSource");
  if (clBuildProgram(program, 1, &device, "-I " SWEEP_FOLDER, NULL, NULL) != CL_SUCCESS) {
    size_t size = 0;
    CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = allocate(size, 1);
    CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    check(CL_BUILD_PROGRAM_FAILURE, log);
  }
  return program;
}

static cl_kernel make_kernel(cl_program program, const char *name) {
  cl_int status;
  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(status, name);
  return kernel;
}

static void make_kernels(cl_device_id device) {
  cl_program outer = build_program(device, "#include \"outer.cl\"");
  set_up = make_kernel(outer, "set_up");
  gather_source = make_kernel(outer, "gather_source");
  outer_change = make_kernel(outer, "measure_change");
  checksum = make_kernel(outer, "checksum");
  cl_program inner = build_program(device, "#include \"inner.cl\"");
  add_source = make_kernel(inner, "add_source");
  clear_face = make_kernel(inner, "clear_face");
  sweep_plane = make_kernel(inner, "sweep_plane");
  add_octant = make_kernel(inner, "add_octant");
  inner_change = make_kernel(inner, "measure_change");
}

static cl_mem make_buffer(size_t bytes, void *data) {
  cl_int status;
  cl_mem buffer = clCreateBuffer(context, data ? CL_MEM_COPY_HOST_PTR : 0, bytes, data, &status);
  check(status, "clCreateBuffer");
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

/* All but the plane and the octant of sweep_plane, which change. */
static void set_arguments(void) {
  SET(set_up, 0, slab);
  SET(set_up, 1, material);
  SET(set_up, 2, inner_flux);
  SET(set_up, 3, outer_flux);
  SET(gather_source, 0, slab);
  SET(gather_source, 1, material);
  SET(gather_source, 2, scatter);
  SET(gather_source, 3, outer_flux);
  SET(gather_source, 4, outer_source);
  SET(outer_change, 0, slab);
  SET(outer_change, 1, flux);
  SET(outer_change, 2, outer_flux);
  SET(outer_change, 3, shares);
  SET(checksum, 0, slab);
  SET(checksum, 1, flux);
  SET(checksum, 2, shares);
  SET(add_source, 0, slab);
  SET(add_source, 1, material);
  SET(add_source, 2, scatter);
  SET(add_source, 3, outer_source);
  SET(add_source, 4, inner_flux);
  SET(add_source, 5, source);
  SET(add_source, 6, flux);
  SET(clear_face, 0, face_z);
  SET(sweep_plane, 0, p.side);
  SET(sweep_plane, 1, p.side);
  SET(sweep_plane, 2, p.layers);
  SET(sweep_plane, 3, p.angles);
  SET(sweep_plane, 4, p.groups);
  SET(sweep_plane, 9, p.width);
  SET(sweep_plane, 10, p.width);
  SET(sweep_plane, 11, p.width);
  SET(sweep_plane, 12, mu);
  SET(sweep_plane, 13, eta);
  SET(sweep_plane, 14, xi);
  SET(sweep_plane, 15, material);
  SET(sweep_plane, 16, total);
  SET(sweep_plane, 17, source);
  SET(sweep_plane, 18, face_x);
  SET(sweep_plane, 19, face_y);
  SET(sweep_plane, 20, face_z);
  SET(sweep_plane, 21, angular_flux);
  SET(add_octant, 0, p.angles);
  SET(add_octant, 1, angular_flux);
  SET(add_octant, 2, flux);
  SET(inner_change, 0, slab);
  SET(inner_change, 1, flux);
  SET(inner_change, 2, inner_flux);
  SET(inner_change, 3, shares);
}

static void launch(cl_kernel kernel, size_t items) {
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static int is_rank(int other) { return other >= 0 && other < ranks; }

/* The face between slabs is filled and sent on a second queue, while the first adds up the flux. */
static void sweep_octant(int octant) {
  const size_t face = (size_t)p.side * (size_t)p.side * p.rays;
  const int step = octant & 4 ? -1 : 1, planes = 2 * p.side + p.layers - 2;
  cl_event filled, swept;
  if (!is_rank(rank - step))
    CHECK(clEnqueueNDRangeKernel(face_queue, clear_face, 1, NULL, &face, NULL, 0, NULL, &filled));
#ifdef SWEEP_MPI
  if (is_rank(rank - step)) {
    MPI_Recv(host_face, (int)face, MPI_DOUBLE, rank - step, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK(clEnqueueWriteBuffer(face_queue, face_z, CL_TRUE, 0, face * sizeof(double), host_face, 0,
                               NULL, &filled));
  }
#endif
  CHECK(clFlush(face_queue));

  const size_t items[3] = {p.rays, (size_t)p.side, (size_t)p.layers};
  for (cl_uint axis = 0; axis < 3; ++axis) {
    const cl_int back = octant & 1 << axis;
    SET(sweep_plane, 6 + axis, back);
  }
  for (int plane = 0; plane < planes; ++plane) {
    SET(sweep_plane, 5, plane);
    CHECK(clEnqueueNDRangeKernel(queue, sweep_plane, 3, NULL, items, NULL, plane == 0,
                                 plane == 0 ? &filled : NULL, plane == planes - 1 ? &swept : NULL));
  }
  launch(add_octant, p.values);
  CHECK(clFlush(queue));

  CHECK(clEnqueueBarrierWithWaitList(face_queue, 1, &swept, NULL));
#ifdef SWEEP_MPI
  if (is_rank(rank + step)) {
    CHECK(clEnqueueReadBuffer(face_queue, face_z, CL_TRUE, 0, face * sizeof(double), host_face, 0,
                              NULL, NULL));
    MPI_Send(host_face, (int)face, MPI_DOUBLE, rank + step, 0, MPI_COMM_WORLD);
  }
#endif
  clReleaseEvent(filled);
  clReleaseEvent(swept);
}

static int has_converged_everywhere(void) {
  double changes[SHARES];
  CHECK(clEnqueueReadBuffer(queue, shares, CL_TRUE, 0, sizeof changes, changes, 0, NULL, NULL));
#ifdef SWEEP_MPI
  MPI_Allreduce(MPI_IN_PLACE, changes, SHARES, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
#endif
  return has_converged(&p, changes);
}

static int solve(void) {
  int sweeps = 0;
  launch(set_up, p.cells);
  for (int outer = 0; outer < p.most_outer; ++outer) {
    launch(gather_source, p.values);
    for (int inner = 0; inner < p.most_inner; ++inner) {
      launch(add_source, p.values);
      for (int octant = 0; octant < OCTANTS; ++octant)
        sweep_octant(octant);
      ++sweeps;
      launch(inner_change, SHARES);
      if (has_converged_everywhere())
        break;
    }
    launch(outer_change, SHARES);
    if (has_converged_everywhere())
      break;
  }
  return sweeps;
}

int main(int argc, char **argv) {
  int rank_on_node = 0;
#ifdef SWEEP_MPI
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm node;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank_on_node);
#endif
  p = read_problem(argc, argv, rank, ranks);
  slab = (Slab){p.side, p.first_z, p.layers, p.angles, p.groups};
  cl_device_id device = choose_device((cl_uint)rank_on_node);
  cl_int error;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check(error, "clCreateContext");
  queue = clCreateCommandQueue(context, device, 0, &error);
  check(error, "clCreateCommandQueue");
  face_queue = clCreateCommandQueue(context, device, 0, &error);
  check(error, "clCreateCommandQueue");
  make_kernels(device);
  make_buffers();
  set_arguments();
#ifdef SWEEP_MPI
  host_face = allocate((size_t)p.side * (size_t)p.side * p.rays, sizeof(cl_double));
#endif

  Answer answer = {.seconds = HUGE_VAL, .flux = allocate(p.values, sizeof(double))};
  for (int run = 0; run < p.runs; ++run) {
    const double start = now();
    answer.sweeps = solve();
    answer.seconds = fmin(answer.seconds, now() - start);
  }

  launch(checksum, SHARES);
  CHECK(clEnqueueReadBuffer(queue, shares, CL_TRUE, 0, sizeof answer.checksums, answer.checksums, 0,
                            NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, flux, CL_TRUE, 0, p.values * sizeof(double), answer.flux, 0,
                            NULL, NULL));
#ifdef SWEEP_MPI
  MPI_Allreduce(MPI_IN_PLACE, answer.checksums, SHARES, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
#endif
  char name[256];
  CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
  const int status = report(&p, name, &answer);
  free(answer.flux);
  return status;
}
