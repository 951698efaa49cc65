if(NOT TARGET kernelbind::mpi)
  add_test(NAME mpi COMMAND "${CMAKE_COMMAND}" -E echo "SKIPPED: every test of MPI, which is absent")
  set_tests_properties(mpi PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  return()
endif()
set(on_ranks "${CMAKE_CURRENT_SOURCE_DIR}/on-ranks")
set(same_answer "${CMAKE_CURRENT_SOURCE_DIR}/same-answer")

add_executable(test_mpi transfers.cpp)
target_link_libraries(test_mpi PRIVATE kernelbind_test_support kernelbind::mpi)
add_opencl_wrappers(test_mpi SOURCES particles.cl)
add_opencl_wrappers(test_mpi SOURCES strays.cl CHECKED)
kernelbind_add_device_test(mpi.transfers PLATFORMS pocl intel-cpu intel-fpga intel-board xrt
                           COMMAND "${on_ranks}" 3 $<TARGET_FILE:test_mpi> --order decl)

add_executable(test_mpi_one_thread one_thread.c)
target_link_libraries(test_mpi_one_thread PRIVATE kernelbind::mpi)
kernelbind_add_device_test(mpi.one_thread
                           COMMAND "${on_ranks}" 2 $<TARGET_FILE:test_mpi_one_thread>)

if(KERNELBIND_BUILD_SAMPLES)
  kernelbind_add_device_test(mpi.sweep PLATFORMS pocl intel-fpga
    COMMAND "${same_answer}" $<TARGET_FILE:sweep> 1 2 4)
  # Each way go 4 faces of 9 x 9 x 6 doubles in each of 13 sweeps, and 19 reductions of 4096.
  math(EXPR bytes "(13 * 4 * 9 * 9 * 6 + 19 * 4096) * 8")
  kernelbind_add_device_test(mpi.two_hosts PLATFORMS pocl
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/on-two-hosts" ${bytes}
            "${same_answer}" $<TARGET_FILE:sweep> 2)
endif()

add_subdirectory(mpich)
