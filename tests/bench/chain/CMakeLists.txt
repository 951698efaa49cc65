find_package(Threads REQUIRED)

add_executable(bench_chain main.cpp ../launch/counting.cpp)
add_opencl_wrappers(bench_chain SOURCES links.cl)
target_include_directories(bench_chain PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(bench_chain PRIVATE kernelbind::builtins Threads::Threads)
target_compile_features(bench_chain PRIVATE cxx_std_20)
kernelbind_add_benchmark(chain COMMAND bench_chain)
