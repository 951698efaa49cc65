add_subdirectory(support)
add_subdirectory(memory)

if(KERNELBIND_BUILD_GENERATOR)
  add_subdirectory(tool)
  add_subdirectory(wrappers)
  if(KERNELBIND_INSTALL)
    add_subdirectory(projects)
  endif()
endif()

if(KERNELBIND_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
