add_subdirectory(support)

if(KERNELBIND_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
