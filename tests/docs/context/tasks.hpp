extern kb::graph g;
extern kb::tracked<float> X, Y;
void host_saxpy(float a, kb::span<const float> x, kb::span<float> y);
