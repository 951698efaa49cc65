if(NOT TARGET kernelbind::mpi)
  return()
endif()

add_executable(bench_exchange exchange.cpp)
target_link_libraries(bench_exchange PRIVATE kernelbind::mpi)
kernelbind_add_benchmark(exchange
  COMMAND env KERNELBIND_TEST_BIND=core
          "${PROJECT_SOURCE_DIR}/tests/mpi/on-ranks" 2 $<TARGET_FILE:bench_exchange>)
