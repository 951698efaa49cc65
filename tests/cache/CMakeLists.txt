add_library(cache_write_faults OBJECT write_faults.c)
target_link_libraries(cache_write_faults PRIVATE kernelbind::runtime)

add_executable(cache_worker worker.c)
add_opencl_wrappers(cache_worker SOURCES scale.cl)
target_link_libraries(cache_worker PRIVATE cache_write_faults)

find_package(OpenCL REQUIRED)

# The store is not exported, so the test takes the runtime's object files.
kernelbind_add_test(cache PLATFORMS pocl
  SOURCES cache_test.cpp $<TARGET_OBJECTS:kernelbind_runtime>
  LIBRARIES cache_write_faults kernelbind_runtime_cold)
target_include_directories(test_cache PRIVATE
  $<TARGET_PROPERTY:kernelbind_runtime,INCLUDE_DIRECTORIES>)
target_compile_definitions(test_cache PRIVATE WORKER="$<TARGET_FILE:cache_worker>")
add_dependencies(test_cache cache_worker)
