extern cl::Context context;
extern cl::CommandQueue queue;
extern cl::Buffer x, y;
extern std::string source;
