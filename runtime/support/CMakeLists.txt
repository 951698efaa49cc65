# error.hpp, info.hpp and ref.hpp call the runtime's public functions and OpenCL, so their users
# link those too. The compiled files call neither.
kernelbind_add_private_library(kernelbind_runtime_support digest.cpp strings.cpp)
