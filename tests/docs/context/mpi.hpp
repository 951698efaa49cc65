extern kb::buffer<float> next, residual;
extern int left, right;
