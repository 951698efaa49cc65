cmake_minimum_required(VERSION 3.21)
project(sweep LANGUAGES C)

if(NOT TARGET kernelbind::runtime)
  find_package(kernelbind REQUIRED)
endif()

add_library(sweep_problem STATIC problem.c serial.c)
target_include_directories(sweep_problem PUBLIC .)
target_link_libraries(sweep_problem PUBLIC m)

add_executable(sweep main.c)
target_link_libraries(sweep PRIVATE sweep_problem)
add_opencl_wrappers(sweep SOURCES inner.cl outer.cl)

# Without MPI it is one rank.
if(TARGET kernelbind::mpi)
  target_link_libraries(sweep PRIVATE kernelbind::mpi)
  target_compile_definitions(sweep PRIVATE SWEEP_MPI)
endif()
