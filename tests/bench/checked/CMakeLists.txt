# Each sample's kernels are two modules: as they are, and with checks.
set(samples "${PROJECT_SOURCE_DIR}/samples")
set(kernels "${samples}/stream/stream.cl" "${samples}/sweep/inner.cl" "${samples}/matmul/sgemm.cl")
add_executable(bench_checked main.cpp)
add_opencl_wrappers(bench_checked SOURCES ${kernels} MODULE plain)
add_opencl_wrappers(bench_checked SOURCES ${kernels} MODULE checked CHECKED)

kernelbind_add_benchmark(checked COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh"
  $<TARGET_FILE:bench_checked> "${PROJECT_BINARY_DIR}/bin/on-platform")
