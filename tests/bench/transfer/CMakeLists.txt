add_executable(bench_transfer transfer.cpp)
target_link_libraries(bench_transfer PRIVATE kernelbind::runtime)
kernelbind_add_benchmark(transfer COMMAND bench_transfer)
