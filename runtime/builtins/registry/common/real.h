// REAL, LOAD and STORE for an entry whose tensors are halves if HALVES is defined, and else floats.
#ifdef HALVES
#define REAL half
#define LOAD(at, buffer) vload_half(at, buffer)
#define STORE(value, at, buffer) vstore_half_rte(value, at, buffer)
#else
#define REAL float
#define LOAD(at, buffer) (buffer)[at]
#define STORE(value, at, buffer) ((buffer)[at] = (value))
#endif
