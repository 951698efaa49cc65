# The layer, its tests and the sweep sample once more, against MPICH.
find_package(PkgConfig QUIET)
pkg_check_modules(MPICH QUIET IMPORTED_TARGET mpich)
if(NOT MPICH_FOUND)
  add_test(NAME mpi.mpich COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/absent")
  set_tests_properties(mpi.mpich PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

# These sources are linted in their first build, and are quicker to compile than to optimise.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
add_compile_options(-O0)
set(with_mpich env KERNELBIND_TEST_MPI=mpich)

get_target_property(sources kernelbind_mpi SOURCES)
list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/runtime/mpi/")
add_library(mpich_layer STATIC ${sources})
target_compile_definitions(mpich_layer PUBLIC MPICH_SKIP_MPICXX)
target_link_libraries(mpich_layer PUBLIC kernelbind_runtime PkgConfig::MPICH
                      PRIVATE kernelbind_runtime_support)

add_executable(test_mpich ../transfers.cpp)
target_link_libraries(test_mpich PRIVATE kernelbind_test_support mpich_layer)
add_opencl_wrappers(test_mpich SOURCES ../particles.cl)
add_opencl_wrappers(test_mpich SOURCES ../strays.cl CHECKED)
kernelbind_add_device_test(mpi.mpich.transfers PLATFORMS pocl
  COMMAND ${with_mpich} "${on_ranks}" 3 $<TARGET_FILE:test_mpich> --order decl)

add_executable(test_mpich_one_thread ../one_thread.c)
target_link_libraries(test_mpich_one_thread PRIVATE mpich_layer)
kernelbind_add_device_test(mpi.mpich.one_thread PLATFORMS pocl
  COMMAND ${with_mpich} "${on_ranks}" 2 $<TARGET_FILE:test_mpich_one_thread>)

if(KERNELBIND_BUILD_SAMPLES)
  set(sweep "${PROJECT_SOURCE_DIR}/samples/sweep")
  add_executable(sweep_mpich "${sweep}/main.c")
  target_link_libraries(sweep_mpich PRIVATE sweep_problem mpich_layer)
  target_compile_definitions(sweep_mpich PRIVATE SWEEP_MPI)
  add_opencl_wrappers(sweep_mpich SOURCES "${sweep}/inner.cl" "${sweep}/outer.cl")
  kernelbind_add_device_test(mpi.mpich.sweep PLATFORMS pocl
    COMMAND ${with_mpich} "${same_answer}" $<TARGET_FILE:sweep_mpich> 3)
endif()
