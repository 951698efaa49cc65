add_subdirectory(support)
add_subdirectory(memory)

if(KERNELBIND_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
