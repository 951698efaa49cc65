//@ entry: 1
//@ name: pocl.io.stream.in.i8
//@ summary: Fills the buffer with the next bytes of the attached stream
//@ detail: Launches take their bytes in the order that they were enqueued. One that meets the end
//@   of the stream gets zeros for the rest, and fails unless the stream was attached to pad.
//@ range: any count
//@ length: output = count
//@ stream: in

kernel void pocl_io_stream_in_i8(global char *output) {}
