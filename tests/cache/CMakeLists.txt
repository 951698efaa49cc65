set(system posix)
set(worker_runtime "")
if(WIN32)
  set(system windows)
  set(worker_runtime STATIC_RUNTIME) # Its faults would not reach a DLL.
endif()

add_library(cache_write_faults OBJECT write_faults_${system}.c)
target_include_directories(cache_write_faults PRIVATE
  $<TARGET_PROPERTY:kernelbind_runtime,INCLUDE_DIRECTORIES>)

add_executable(cache_worker worker.c)
add_opencl_wrappers(cache_worker ${worker_runtime} SOURCES scale.cl)
target_link_libraries(cache_worker PRIVATE cache_write_faults)

if(NOT WIN32)
  find_package(OpenCL REQUIRED)
endif()

# The store is not exported, so these take the runtime's object files.
add_executable(cache_child child.cpp)
target_compile_options(cache_child PRIVATE -O0)
kernelbind_add_test(cache PLATFORMS pocl
  SOURCES cache_test.cpp processes_test.cpp ${system}_test.cpp LIBRARIES kernelbind_test_system)
foreach(target cache_child test_cache)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:kernelbind_runtime>
                 $<$<BOOL:${WIN32}>:$<TARGET_OBJECTS:kernelbind_loader>>)
  target_link_libraries(${target} PRIVATE cache_write_faults kernelbind_runtime_cold)
  target_include_directories(${target} PRIVATE
    $<TARGET_PROPERTY:kernelbind_runtime,INCLUDE_DIRECTORIES>)
endforeach()
add_dependencies(test_cache cache_child cache_worker)
