/* The C interface, in a program that starts MPI without threads and finalizes it itself. */
#include <kernelbind/mpi.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static void expect(int holds, const char *condition, int line) {
  if (!holds) {
    fprintf(stderr, "line %d: expected %s\n%s\n", line, condition, kb_last_error());
    exit(1);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  kb_mpi_group *world = NULL;
  EXPECT(kb_mpi_open(MPI_COMM_NULL, &world) == CL_INVALID_VALUE);
  EXPECT(kb_mpi_open(MPI_COMM_WORLD, &world) == CL_SUCCESS && kb_mpi_size(world) == 2);
  const int rank = kb_mpi_rank(world), other = 1 - rank;

  cl_int cells[2][3] = {{rank, 10 + rank, 0}, {20 + rank, 30 + rank, 0}};
  cl_mem grid = NULL;
  EXPECT(kb_create_buffer(NULL, 0, sizeof cells, cells, &grid) == CL_SUCCESS);
  const kb_mpi_data edge = kb_mpi_face(grid, KB_MPI_INT, kb_range2(3, 2), 0, 1);
  const kb_mpi_data halo = kb_mpi_face(grid, KB_MPI_INT, kb_range2(3, 2), 0, 2);
  const kb_mpi_data pair = kb_mpi_slice(grid, KB_MPI_VECTOR(KB_MPI_INT, 2), 0, 1);

  const kb_transfer later = {.blocking = rank == 1};
  EXPECT(kb_mpi_exchange(&later, world, edge, other, halo, other, 0) == CL_INVALID_OPERATION);
  EXPECT(strstr(kb_last_error(), "MPI_THREAD_MULTIPLE") != NULL);

  EXPECT(kb_mpi_exchange(NULL, world, edge, other, halo, other, 0) == CL_SUCCESS);
  EXPECT(kb_mpi_reduce(NULL, world, pair, pair, KB_MPI_SUM) == CL_SUCCESS);
  EXPECT(kb_read_buffer(NULL, grid, 0, sizeof cells, cells) == CL_SUCCESS);
  EXPECT(cells[0][0] == 1 && cells[0][1] == 21);
  EXPECT(cells[0][2] == 10 + other && cells[1][2] == 30 + other);

  cl_half half = 0x3C00; /* 1 */
  const kb_mpi_data lone = kb_mpi_slice(grid, KB_MPI_HALF, 0, 1);
  EXPECT(kb_write_buffer(NULL, grid, 0, sizeof half, &half) == CL_SUCCESS);
  EXPECT(kb_mpi_reduce(NULL, world, lone, lone, KB_MPI_SUM) == CL_SUCCESS);
  EXPECT(kb_read_buffer(NULL, grid, 0, sizeof half, &half) == CL_SUCCESS && half == 0x4000);

  const kb_mpi_data whole = kb_mpi_slice(grid, KB_MPI_STRUCT(cells), 0, 1);
  EXPECT(kb_mpi_reduce(NULL, world, whole, whole, KB_MPI_SUM) == CL_INVALID_VALUE);
  EXPECT(kb_mpi_reduce(NULL, world, pair, pair, 0) == CL_INVALID_VALUE);
  kb_mpi_data unzeroed = pair;
  unzeroed.region.reserved[0] = 1;
  EXPECT(kb_mpi_exchange(NULL, world, pair, other, unzeroed, other, 0) == CL_INVALID_VALUE);
  EXPECT(kb_mpi_set_timeout(world, -1) == CL_INVALID_VALUE);
  EXPECT(kb_mpi_send(NULL, NULL, edge, other, 0) == CL_INVALID_VALUE);

  MPI_Finalize();
  EXPECT(kb_mpi_send(NULL, world, edge, other, 0) == CL_INVALID_OPERATION);
  EXPECT(kb_mpi_close(world) == CL_SUCCESS);
  clReleaseMemObject(grid);
  return 0;
}
