/* Buffers, images, samplers, pipes, shared virtual memory and pinned memory, and moving their data.
 *
 * A function that creates something takes a queue, which stands for its context and device; null is
 * the default queue. It gives ordinary OpenCL objects, which you release as usual, and every
 * transfer takes your own as well. Sizes and offsets are in bytes unless said otherwise. A transfer
 * of nothing succeeds, and honours `wait` and `event`. */
#ifndef KERNELBIND_MEMORY_H
#define KERNELBIND_MEMORY_H

#include <kernelbind/base.h>
#include <kernelbind/launch.h>

KB_BEGIN_C

/** kb_transfer.route: how kb_read_buffer() and kb_write_buffer() reach host memory. */
enum {
  KB_ROUTE_AUTOMATIC, /**< Staged where that is faster: large transfers of a discrete GPU. */
  KB_ROUTE_DIRECT,    /**< One OpenCL command. For memory that you pinned yourself. */
  KB_ROUTE_STAGED     /**< In chunks, through the runtime's pinned memory. */
};

/** How a transfer is queued. Zero is the default of every member, as in kb_launch, and so is
 *  asynchronous. A null kb_transfer pointer means blocking, on the default queue. */
typedef struct kb_transfer {
  /** Default: kb_default_queue(). It must be of the memory's context. */
  cl_command_queue queue;
  /** Events to wait for, of any context. */
  const cl_event *wait;
  cl_uint wait_count;
  /** Receives the transfer's event, which you release; null after a failure. */
  cl_event *event;
  /** Whether to return only when the transfer has finished. If not, host memory must stay valid
   *  until it has. */
  cl_bool blocking;
  cl_uint route;
  /** For a copy: a second queue, in whose order it also takes its place. Between two contexts, each
   *  needs one of the two queues, and the event is of the destination's. */
  cl_command_queue other_queue;
  /** Must be zero. */
  uintptr_t reserved[4];
} kb_transfer;

/** A box in a grid of elements or pixels, where x varies fastest. */
typedef struct kb_region {
  kb_range size;
  /** Default: the first element. */
  kb_range origin;
  /** The size of the whole grid. Default: `size`. Not given for an image, which knows its own. */
  kb_range grid;
  /** Must be zero. */
  uintptr_t reserved[2];
} kb_region;

/* Buffers */

/** Makes a buffer that holds a copy of `data`, or has undefined contents if that is null. Zero
 *  `flags` is CL_MEM_READ_WRITE. A `size` of zero gives one byte, as OpenCL has no empty buffer. */
KB_API cl_int kb_create_buffer(cl_command_queue queue, cl_mem_flags flags, size_t size,
                               const void *data, cl_mem *buffer);

/** Makes a buffer over `data`, which must outlive it and its commands. A device that shares the
 *  host's memory then needs no copy. Map the buffer before the host uses `data`. */
KB_API cl_int kb_wrap_host_memory(cl_command_queue queue, cl_mem_flags flags, size_t size,
                                  void *data, cl_mem *buffer);

/** Makes a buffer that is a part of another, which may be a part itself. `offset` must be a
 *  multiple of the device's CL_DEVICE_MEM_BASE_ADDR_ALIGN. */
KB_API cl_int kb_create_sub_buffer(cl_mem buffer, size_t offset, size_t size, cl_mem *part);

/** Whether the device works in the host's memory, so that mapping a buffer copies nothing. */
KB_API cl_int kb_shares_host_memory(cl_device_id device, cl_bool *shares);

KB_API cl_int kb_read_buffer(const kb_transfer *how, cl_mem buffer, size_t offset, size_t size,
                             void *data);
KB_API cl_int kb_write_buffer(const kb_transfer *how, cl_mem buffer, size_t offset, size_t size,
                              const void *data);

/** The buffers may be of different contexts and vendors. */
KB_API cl_int kb_copy_buffer(const kb_transfer *how, cl_mem from, size_t from_offset, cl_mem to,
                             size_t to_offset, size_t size);

/** Repeats a pattern of any size, which must divide `size`. The pattern is copied at once. */
KB_API cl_int kb_fill_buffer(const kb_transfer *how, cl_mem buffer, size_t offset, size_t size,
                             const void *pattern, size_t pattern_size);

/** Gives the host a pointer to a buffer's contents, valid once the transfer has finished. It is
 *  null if `size` is zero. */
KB_API cl_int kb_map_buffer(const kb_transfer *how, cl_mem buffer, size_t offset, size_t size,
                            cl_map_flags flags, void **data);
KB_API cl_int kb_unmap_buffer(const kb_transfer *how, cl_mem buffer, void *data);

/* Rectangles of buffers. Regions count elements of `element_size` bytes, and a transfer's two
 * regions have the same size. A null `host_region` is packed. `data_size` is all the bytes at
 * `data`. */

KB_API cl_int kb_read_rect(const kb_transfer *how, cl_mem buffer, const kb_region *region,
                           size_t element_size, void *data, size_t data_size,
                           const kb_region *host_region);
KB_API cl_int kb_write_rect(const kb_transfer *how, cl_mem buffer, const kb_region *region,
                            size_t element_size, const void *data, size_t data_size,
                            const kb_region *host_region);
KB_API cl_int kb_copy_rect(const kb_transfer *how, cl_mem from, const kb_region *from_region,
                           cl_mem to, const kb_region *to_region, size_t element_size);

/* Images. An array's layers are its last dimension. A null region is the whole image. Pixels on
 * the host are packed, and `data_size` must be exactly their size. */

/** Makes an image that holds a copy of `data`, or has undefined contents if that is null. */
KB_API cl_int kb_create_image(cl_command_queue queue, cl_mem_flags flags, cl_mem_object_type type,
                              cl_image_format format, kb_range size, const void *data,
                              size_t data_size, cl_mem *image);

/** Makes an image1d_buffer_t of `width` pixels that shares the memory of `buffer`. */
KB_API cl_int kb_create_buffer_image(cl_mem buffer, cl_mem_flags flags, cl_image_format format,
                                     size_t width, cl_mem *image);

/** An image's size in pixels, and the bytes of one. Either output may be null. */
KB_API cl_int kb_get_image_size(cl_mem image, kb_range *size, size_t *pixel_size);

KB_API cl_int kb_read_image(const kb_transfer *how, cl_mem image, const kb_region *region,
                            void *data, size_t data_size);
KB_API cl_int kb_write_image(const kb_transfer *how, cl_mem image, const kb_region *region,
                             const void *data, size_t data_size);

/** The images have one format, and may be of different contexts and vendors. */
KB_API cl_int kb_copy_image(const kb_transfer *how, cl_mem from, const kb_region *from_region,
                            cl_mem to, const kb_region *to_region);

/** Copy between an image and packed pixels in a buffer, which may be of another context. */
KB_API cl_int kb_copy_image_to_buffer(const kb_transfer *how, cl_mem image, const kb_region *region,
                                      cl_mem buffer, size_t offset, size_t size);
KB_API cl_int kb_copy_buffer_to_image(const kb_transfer *how, cl_mem buffer, size_t offset,
                                      size_t size, cl_mem image, const kb_region *region);

/** `color` is red, green, blue and alpha, as a kernel would write them to this format. */
KB_API cl_int kb_fill_image(const kb_transfer *how, cl_mem image, const kb_region *region,
                            const double color[4]);

/* Samplers and pipes */

KB_API cl_int kb_create_sampler(cl_command_queue queue, cl_bool normalized_coordinates,
                                cl_addressing_mode addressing, cl_filter_mode filter,
                                cl_sampler *sampler);

/** Makes a pipe with room for `capacity` packets. */
KB_API cl_int kb_create_pipe(cl_command_queue queue, size_t packet_size, size_t capacity,
                             cl_mem *pipe);

/** The size of a pipe's packets, and how many it has room for. Either output may be null. */
KB_API cl_int kb_get_pipe_size(cl_mem pipe, size_t *packet_size, size_t *capacity);

/** Whether a second reference to `memory` is safe. It is not for a pipe of Intel's CPU runtime,
 *  which frees one at its first release. The runtime holds no reference to such a pipe, so keep it
 *  for as long as a kernel is bound to it. */
KB_API cl_int kb_can_retain(cl_mem memory, cl_bool *can);

/* Shared virtual memory */

enum {
  KB_SVM_COARSE, /**< The host maps it before use. */
  KB_SVM_FINE,   /**< The host uses it whenever no kernel does. */
  KB_SVM_ATOMIC  /**< Fine, with atomics between the host and a running kernel. */
};

/** Whether the device has shared virtual memory of that kind. */
KB_API cl_int kb_supports_svm(cl_device_id device, cl_uint kind, cl_bool *supported);

/** A zero `alignment` suits every built-in type. A zero `size` gives null. */
KB_API cl_int kb_allocate_svm(cl_command_queue queue, cl_uint kind, size_t size, size_t alignment,
                              void **data);

/** Waits for all that is in `queue`, then frees. Null `data` is allowed. */
KB_API cl_int kb_free_svm(cl_command_queue queue, void *data);

/** Either side may be ordinary host memory. */
KB_API cl_int kb_copy_svm(const kb_transfer *how, const void *from, void *to, size_t size);
KB_API cl_int kb_fill_svm(const kb_transfer *how, void *data, size_t size, const void *pattern,
                          size_t pattern_size);
KB_API cl_int kb_map_svm(const kb_transfer *how, void *data, size_t size, cl_map_flags flags);
KB_API cl_int kb_unmap_svm(const kb_transfer *how, void *data);

/* Pinned memory */

/** Host memory, aligned to 4096 bytes, that the devices of the queue's context read and write at
 *  their full rate. A zero `size` gives null. */
KB_API cl_int kb_allocate_pinned(cl_command_queue queue, size_t size, void **data);

/** No transfer may still be using it. Null is allowed. */
KB_API cl_int kb_free_pinned(void *data);

/** Tunes later staged transfers: the bytes of a chunk, and how many threads copy chunks. Each
 *  thread keeps two chunks of pinned memory for each device and direction. Zero is the default. */
KB_API cl_int kb_set_staging(size_t chunk_size, cl_uint threads);

KB_END_C

#endif
