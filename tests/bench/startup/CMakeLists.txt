add_executable(bench_first_result first_result.c)
add_opencl_wrappers(bench_first_result SOURCES waves.cl)
target_link_libraries(bench_first_result PRIVATE m)

add_executable(bench_startup main.cpp)
target_include_directories(bench_startup PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_compile_options(bench_startup PRIVATE -O0)
target_link_libraries(bench_startup PRIVATE kernelbind::runtime)
kernelbind_add_benchmark(startup COMMAND bench_startup "$<TARGET_FILE:bench_first_result>"
                                         "${CMAKE_CURRENT_SOURCE_DIR}/waves.cl")
