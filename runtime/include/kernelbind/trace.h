/* A record of what ran: a trace for Perfetto or Chrome, and a summary for each kernel.
 * KERNELBIND_TRACE and KERNELBIND_TRACE_SUMMARY give both without any of these calls. */
#ifndef KERNELBIND_TRACE_H
#define KERNELBIND_TRACE_H

#include <kernelbind/base.h>

KB_BEGIN_C

/** Starts a new trace and a new summary, ending any that is under way. With a null `path` there is
 *  only the summary. Call it before making queues, so that they are made with profiling. */
KB_API cl_int kb_start_trace(const char *path);

/** Ends the trace, and fails if a part of it could not be written. It does not wait for commands in
 *  flight, which are shown as unfinished. The summary stays. */
KB_API cl_int kb_stop_trace(void);

/** Writes out all that has finished, and fails if a part of the trace could not be written. */
KB_API cl_int kb_flush_trace(void);

KB_API cl_bool kb_is_tracing(void);

/** The launches of one kernel, or the transfers of one kind, that have finished. */
typedef struct kb_trace_total {
  /** "kernel" or "transfer". The three texts are never freed. */
  const char *category;
  /** "" for a transfer, and for a command given to kb_trace_command(). */
  const char *module;
  const char *name;
  uint64_t calls;
  /** Calls that failed on the device, or that it gave no time for. They add no device time. */
  uint64_t untimed_calls;
  /** Calls on a queue without profiling, whose time is as the host saw it. */
  uint64_t estimated_calls;
  uint64_t device_ns;
  uint64_t min_device_ns;
  uint64_t max_device_ns;
  /** The host's time in making all the calls, without builds and waits. */
  uint64_t overhead_ns;
  uint64_t bytes;
  uint64_t reserved[5];
} kb_trace_total;

/** Stores at most `capacity` totals, the most device time first, and how many there are in
 *  `count`. */
KB_API cl_int kb_get_trace_summary(kb_trace_total *totals, size_t capacity, size_t *count);

/* The functions below add to the trace. While it is off they do nothing, and succeed. */

/** Work of the host's, shown in the row of the thread that began it. */
typedef struct kb_trace_span kb_trace_span;

/** Null while the trace is off; the next two functions accept that. All texts are copied. */
KB_API kb_trace_span *kb_begin_trace_span(const char *category, const char *name);

/** Adds a detail. One thread at a time may use a span. */
KB_API void kb_note_trace_span(kb_trace_span *span, const char *key, const char *value);

/** Ends and frees a span. Spans need not nest, and may end on another thread. */
KB_API void kb_end_trace_span(kb_trace_span *span);

/** Shows a command that you or another library enqueued, with the events that it waits for. Call it
 *  straight after the enqueue. */
KB_API cl_int kb_trace_command(const char *name, cl_event event, const cl_event *wait,
                               cl_uint wait_count);

/** Names a queue's row in the present trace. Null is the default queue. */
KB_API cl_int kb_set_trace_queue_name(cl_command_queue queue, const char *name);

KB_END_C

#endif
