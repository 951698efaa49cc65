if(NOT TARGET kernelbind::mpi)
  add_test(NAME mpi COMMAND "${CMAKE_COMMAND}" -E echo "SKIPPED: every test of MPI, which is absent")
  set_tests_properties(mpi PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  return()
endif()
set(on_ranks "${CMAKE_CURRENT_SOURCE_DIR}/on-ranks")

add_executable(test_mpi transfers.cpp)
target_link_libraries(test_mpi PRIVATE kernelbind_test_support kernelbind::mpi)
add_opencl_wrappers(test_mpi SOURCES particles.cl)
kernelbind_add_device_test(mpi.transfers PLATFORMS pocl intel-fpga intel-board xrt
                           COMMAND "${on_ranks}" 3 $<TARGET_FILE:test_mpi> --order decl)

add_executable(test_mpi_one_thread one_thread.c)
target_link_libraries(test_mpi_one_thread PRIVATE kernelbind::mpi)
kernelbind_add_device_test(mpi.one_thread
                           COMMAND "${on_ranks}" 2 $<TARGET_FILE:test_mpi_one_thread>)

if(KERNELBIND_BUILD_SAMPLES)
  kernelbind_add_device_test(mpi.sweep PLATFORMS pocl intel-fpga
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/same-answer" $<TARGET_FILE:sweep> 1 2 4)
endif()
