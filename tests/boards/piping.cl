// PoCL has no such pipes. It is enough that the generator sees one join the two kernels.
#ifdef STAND_IN
#define write_pipe_block(pipe, value)
#define read_pipe_block(pipe, value)
#else
pipe int values __attribute__((xcl_reqd_pipe_depth(16)));
#endif

kernel void produce(int value) { write_pipe_block(values, &value); }

kernel void consume(int value) { read_pipe_block(values, &value); }
