extern kb::buffer<float> A, B, C, scores;
extern kb::buffer<cl_char> window;
extern cl_uint M, N, K, classes;
