/* Only where pipes are declared at program scope: these hide the functions of OpenCL 2.0. */
#define read_pipe(p, to) (read_pipe_block(p, to), 0)
#define write_pipe(p, from) (write_pipe_block(p, from), 0)
