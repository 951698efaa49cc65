/* Moving device memory between MPI ranks. Link kernelbind::mpi.
 *
 * A transfer takes its place in its queue like any other command, waits for events and yields one.
 * Later commands of the queue wait until a send has read its memory, and until a receive has
 * written it. A null kb_transfer means blocking, on the default queue. */
#ifndef KERNELBIND_MPI_H
#define KERNELBIND_MPI_H

#include <kernelbind/kernelbind.h>

#include <mpi.h>

#ifdef KB_STATIC_RUNTIME
#error "kernelbind::mpi needs the shared runtime, but this code is compiled for the static one"
#endif

KB_BEGIN_C

/** The ranks of a communicator. Any number of threads may use it. */
typedef struct kb_mpi_group kb_mpi_group;

/** Every rank of `ranks` calls this. The group's messages never meet yours. It starts MPI if you
 *  have not, and then the last kb_mpi_close() finalizes it. */
KB_API cl_int kb_mpi_open(MPI_Comm ranks, kb_mpi_group **group);

/** Every rank calls this. It waits for the group's transfers, fails those that have no partner, and
 *  returns as kb_mpi_wait() does. Null is allowed. */
KB_API cl_int kb_mpi_close(kb_mpi_group *group);

/** -1 for a null group. */
KB_API int kb_mpi_rank(const kb_mpi_group *group);
KB_API int kb_mpi_size(const kb_mpi_group *group);

/** Gives this rank its default device. The ranks of a node are spread round-robin over the devices
 *  of the same platform and kind as the one that KERNELBIND_DEVICE chooses. */
KB_API cl_int kb_mpi_assign_device(const kb_mpi_group *group);

/** Waits for the transfers that were started without blocking, and gives the first failure among
 *  them since the last call. */
KB_API cl_int kb_mpi_wait(kb_mpi_group *group);

/** How long later transfers wait for other ranks once their queue has reached them. It also
 *  limits kb_mpi_close(). The default is 600 seconds, and zero is no limit. */
KB_API cl_int kb_mpi_set_timeout(kb_mpi_group *group, double seconds);

/** An element: its size, and what it is made of. */
typedef uint64_t kb_mpi_type;

enum {
  KB_MPI_SCALAR_NONE,
  KB_MPI_SCALAR_CHAR,
  KB_MPI_SCALAR_UCHAR,
  KB_MPI_SCALAR_SHORT,
  KB_MPI_SCALAR_USHORT,
  KB_MPI_SCALAR_INT,
  KB_MPI_SCALAR_UINT,
  KB_MPI_SCALAR_LONG,
  KB_MPI_SCALAR_ULONG,
  KB_MPI_SCALAR_FLOAT,
  KB_MPI_SCALAR_DOUBLE,
  KB_MPI_SCALAR_HALF
};

#define KB_MPI_TYPE(scalar, size) (UINT64_C(256) * (size) + (scalar))
#define KB_MPI_CHAR KB_MPI_TYPE(KB_MPI_SCALAR_CHAR, 1)
#define KB_MPI_UCHAR KB_MPI_TYPE(KB_MPI_SCALAR_UCHAR, 1)
#define KB_MPI_SHORT KB_MPI_TYPE(KB_MPI_SCALAR_SHORT, 2)
#define KB_MPI_USHORT KB_MPI_TYPE(KB_MPI_SCALAR_USHORT, 2)
#define KB_MPI_INT KB_MPI_TYPE(KB_MPI_SCALAR_INT, 4)
#define KB_MPI_UINT KB_MPI_TYPE(KB_MPI_SCALAR_UINT, 4)
#define KB_MPI_LONG KB_MPI_TYPE(KB_MPI_SCALAR_LONG, 8)
#define KB_MPI_ULONG KB_MPI_TYPE(KB_MPI_SCALAR_ULONG, 8)
#define KB_MPI_FLOAT KB_MPI_TYPE(KB_MPI_SCALAR_FLOAT, 4)
#define KB_MPI_DOUBLE KB_MPI_TYPE(KB_MPI_SCALAR_DOUBLE, 8)
/** It differs from KB_MPI_USHORT only in a reduction, as cl_half is the same type as cl_ushort. */
#define KB_MPI_HALF KB_MPI_TYPE(KB_MPI_SCALAR_HALF, 2)
/** KB_MPI_VECTOR(KB_MPI_FLOAT, 4). Three lanes take the room of four. */
#define KB_MPI_VECTOR(type, lanes)                                                                 \
  KB_MPI_TYPE((type) % 256, (type) / 256 * ((lanes) == 3 ? 4 : (lanes)))
/** Any other type, such as a generated struct. It is sent as bytes, and cannot be reduced. */
#define KB_MPI_STRUCT(type) KB_MPI_TYPE(KB_MPI_SCALAR_NONE, sizeof(type))

/** Elements of a buffer. The two sides of a transfer must agree in type and count. Their
 *  shapes may differ. */
typedef struct kb_mpi_data {
  cl_mem buffer;
  kb_mpi_type type;
  kb_region region;
} kb_mpi_data;

/** A box of a grid, as in kb_region. */
static inline kb_mpi_data kb_mpi_rect(cl_mem buffer, kb_mpi_type type, kb_range size,
                                      kb_range origin, kb_range grid) {
  kb_mpi_data data = {buffer, type, {size, origin, grid, {0, 0}}};
  return data;
}

/** `count` elements from `first` on. */
static inline kb_mpi_data kb_mpi_slice(cl_mem buffer, kb_mpi_type type, size_t first,
                                       size_t count) {
  return kb_mpi_rect(buffer, type, kb_range1(count), kb_range1(first), kb_range1(first + count));
}

/** The elements of a grid whose coordinate `axis` is `index`. Axis 0 is x, which varies fastest. */
static inline kb_mpi_data kb_mpi_face(cl_mem buffer, kb_mpi_type type, kb_range grid, cl_uint axis,
                                      size_t index) {
  kb_range origin = {grid.dimensions, {0, 0, 0}}, size = grid;
  if (axis < grid.dimensions && axis < 3) {
    origin.size[axis] = index;
    size.size[axis] = 1;
  } else {
    size.dimensions = 0;
  }
  return kb_mpi_rect(buffer, type, size, origin, grid);
}

/* Between two ranks, the sends and receives of one tag pair up in the order of their calls. Both
 * fail if either does. With MPI_PROC_NULL for a rank, that half moves nothing. */

KB_API cl_int kb_mpi_send(const kb_transfer *how, kb_mpi_group *group, kb_mpi_data data, int to,
                          int tag);
KB_API cl_int kb_mpi_receive(const kb_transfer *how, kb_mpi_group *group, kb_mpi_data data,
                             int from, int tag);

/** A send and a receive at once. They may overlap: the send has the old values. */
KB_API cl_int kb_mpi_exchange(const kb_transfer *how, kb_mpi_group *group, kb_mpi_data sent, int to,
                              kb_mpi_data received, int from, int tag);

enum { KB_MPI_SUM = 1, KB_MPI_PRODUCT, KB_MPI_MIN, KB_MPI_MAX };

/** Combines each element over all ranks, and gives every rank the result. `result` may be `data`.
 *  All ranks call their reductions in one order, and all fail if one cannot take part. */
KB_API cl_int kb_mpi_reduce(const kb_transfer *how, kb_mpi_group *group, kb_mpi_data data,
                            kb_mpi_data result, cl_uint operation);

KB_END_C

#endif
