if(NOT TARGET kernelbind::tasks)
  return()
endif()

add_executable(bench_tasks growth.cpp overhead.cpp)
add_opencl_wrappers(bench_tasks SOURCES tick.cl)
target_link_libraries(bench_tasks PRIVATE kernelbind::tasks)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_search_module(StarPU QUIET IMPORTED_TARGET starpu-1.4 starpu-1.3)
endif()
if(StarPU_FOUND)
  target_sources(bench_tasks PRIVATE starpu.cpp)
  target_compile_definitions(bench_tasks PRIVATE HAS_STARPU)
  target_link_libraries(bench_tasks PRIVATE PkgConfig::StarPU)
endif()
# StarPU keeps its calibration there.
kernelbind_add_benchmark(tasks
  COMMAND "${CMAKE_COMMAND}" -E env "STARPU_HOME=${CMAKE_CURRENT_BINARY_DIR}"
          "$<TARGET_FILE:bench_tasks>")

if(KERNELBIND_BUILD_SAMPLES)
  find_package(Threads REQUIRED)
  add_executable(bench_matmul sharing.cpp)
  target_link_libraries(bench_matmul PRIVATE matmul_product Threads::Threads)
  kernelbind_add_benchmark(matmul COMMAND bench_matmul)
endif()
