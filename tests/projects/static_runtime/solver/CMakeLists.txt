# A library whose users need not know of kernelbind or OpenCL.
cmake_minimum_required(VERSION 3.21)
project(solver LANGUAGES CXX)

find_package(kernelbind REQUIRED COMPONENTS runtime_static)
add_library(solver SHARED solver.cpp)
target_compile_options(solver PRIVATE -Wall -Wextra -Wpedantic -Werror)
add_opencl_wrappers(solver PRIVATE STATIC_RUNTIME SOURCES ../kernels.cl)

# Unoptimised, so that the headers' functions are not inlined.
add_library(part SHARED ../part.cpp)
target_compile_options(part PRIVATE -O0)
add_opencl_wrappers(part PRIVATE STATIC_RUNTIME SOURCES ../kernels.cl)

install(TARGETS solver EXPORT solver-config DESTINATION lib)
install(EXPORT solver-config DESTINATION lib/cmake/solver)
