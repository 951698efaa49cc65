extern cl_kernel kernel;
extern const char *path;
