extern std::vector<float> host;
extern std::vector<cl_float4> pixels;
extern std::size_t width, height;
extern kb::queue upload;
extern kb::event previous;
float next();
