extern size_t size;
extern float *host;
