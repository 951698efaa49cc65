cmake_minimum_required(VERSION 3.21)
project(edges LANGUAGES CXX)

if(NOT TARGET kernelbind::runtime)
  find_package(kernelbind REQUIRED)
endif()
if(NOT TARGET kernelbind::sycl)
  message(STATUS "edges is left out, as kernelbind's component sycl is absent")
  return()
endif()

set(EDGES_TARGETS "" CACHE STRING "For a binary alone: device:fpga, intel-fpga or xilinx")
set(EDGES_OPTIONS "" CACHE STRING "More options for kernelbind, such as --bank=sobel.out=DDR[1]")
if(EDGES_TARGETS)
  set(binary_alone TARGETS ${EDGES_TARGETS} NO_SOURCE)
endif()

add_executable(edges main.cpp)
add_sycl_to_target(TARGET edges SOURCES main.cpp ${binary_alone} OPTIONS ${EDGES_OPTIONS})
