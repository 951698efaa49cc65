find_package(Threads REQUIRED)

add_executable(bench_launch
  bounds.cpp counting.cpp in_c.c in_cpp.cpp main.cpp options.cpp peers.cpp soak.cpp)
add_opencl_wrappers(bench_launch SOURCES calls.cl reach.cl)
target_include_directories(bench_launch PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(bench_launch PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# It only arranges the launches, and takes long to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
# More calls of a wrapper in one file would change how the other rows are inlined.
set_source_files_properties(bounds.cpp options.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
kernelbind_add_benchmark(launch COMMAND bench_launch)
