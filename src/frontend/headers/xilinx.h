/* Stand-ins for Xilinx's additions to OpenCL C. */
#define read_pipe_block(p, to) ((void)(*(to) = __kb_read(p)))
#define write_pipe_block(p, from) __kb_write(p, *(from))
