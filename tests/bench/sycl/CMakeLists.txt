if(NOT TARGET kernelbind::sycl)
  return()
endif()

add_executable(bench_sycl main.cpp in_sycl.cpp ../launch/counting.cpp)
add_opencl_wrappers(bench_sycl SOURCES peers.cl)
add_sycl_to_target(TARGET bench_sycl SOURCES in_sycl.cpp)
target_include_directories(bench_sycl PRIVATE "${PROJECT_SOURCE_DIR}/tests")
# Otherwise the compiler clones the function that Callgrind looks for.
set_source_files_properties(../launch/counting.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
kernelbind_add_benchmark(sycl COMMAND bench_sycl)
