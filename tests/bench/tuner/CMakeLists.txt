if(NOT TARGET kernelbind::tasks)
  return()
endif()

add_executable(bench_tuner main.cpp)
add_opencl_wrappers(bench_tuner SOURCES "${PROJECT_SOURCE_DIR}/samples/conv1d/filter.cl"
                                        "${PROJECT_SOURCE_DIR}/samples/matmul/sgemm.cl")
target_link_libraries(bench_tuner PRIVATE kernelbind::tasks)
kernelbind_add_benchmark(tuner COMMAND bench_tuner)
