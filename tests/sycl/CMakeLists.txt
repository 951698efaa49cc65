if(NOT TARGET kernelbind_outliner AND NOT KERNELBIND_GENERATOR)
  add_test(NAME sycl_kernels COMMAND "${CMAKE_COMMAND}" -E echo
           "SKIPPED: SYCL's kernels, as this build has no outliner")
  set_tests_properties(sycl_kernels PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  return()
endif()
add_subdirectory(device)
add_subdirectory(host)
add_subdirectory(outliner)
