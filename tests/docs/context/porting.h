extern cl_context context;
extern cl_device_id device;
extern const char *source;
void check(cl_int status);
