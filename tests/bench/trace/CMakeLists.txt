add_executable(bench_trace bench.c)
add_opencl_wrappers(bench_trace SOURCES tick.cl)
kernelbind_add_benchmark(trace COMMAND bench_trace)
