/* Xilinx's additions to OpenCL C, for the parse alone. */
#define read_pipe_block(p, to) ((void)(*(to) = __kb_read(p)))
#define write_pipe_block(p, from) __kb_write(p, *(from))
#ifdef __kb_declares_pipes
/* Only where pipes are declared at program scope. These hide the functions of OpenCL 2.0, so they
 * take its pipes too. */
int __kb_pipe_status(void);
#define read_pipe(p, to)                                                                           \
  (__kb_channel_read(sizeof(p)), *(to) = *(__typeof__(&*(to)))0, __kb_pipe_status())
#define write_pipe(p, from) (write_pipe_block(p, from), __kb_pipe_status())
#endif
