if(NOT KERNELBIND_BUILD_SAMPLES)
  return()
endif()
find_package(OpenCL REQUIRED)

add_executable(sweep_plain plain.c)
target_link_libraries(sweep_plain PRIVATE sweep_problem OpenCL::OpenCL)
target_compile_definitions(sweep_plain PRIVATE SWEEP_FOLDER="${PROJECT_SOURCE_DIR}/samples/sweep")

set(launcher "")
if(TARGET kernelbind::mpi)
  find_package(MPI REQUIRED QUIET COMPONENTS C)
  target_link_libraries(sweep_plain PRIVATE MPI::MPI_C)
  target_compile_definitions(sweep_plain PRIVATE SWEEP_MPI)
  set(launcher --launcher "${PROJECT_SOURCE_DIR}/tests/mpi/on-ranks")
endif()

kernelbind_add_benchmark(sweep
  COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" $<TARGET_FILE:sweep>
          $<TARGET_FILE:sweep_plain> ${launcher})
