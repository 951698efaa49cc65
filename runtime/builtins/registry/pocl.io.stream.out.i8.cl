//@ entry: 1
//@ name: pocl.io.stream.out.i8
//@ summary: Appends the buffer's bytes to the attached stream
//@ detail: Launches write their bytes in the order that they were enqueued.
//@ range: any count
//@ length: input = count
//@ stream: out

kernel void pocl_io_stream_out_i8(global const char *input) {}
