if(NOT TARGET kernelbind::sycl)
  return()
endif()

add_executable(bench_sycl main.cpp in_sycl.cpp ../launch/counting.cpp)
add_opencl_wrappers(bench_sycl SOURCES peers.cl)
add_sycl_to_target(TARGET bench_sycl SOURCES in_sycl.cpp)
target_include_directories(bench_sycl PRIVATE "${PROJECT_SOURCE_DIR}/tests")
kernelbind_add_benchmark(sycl COMMAND bench_sycl)
