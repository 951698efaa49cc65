cmake_minimum_required(VERSION 3.21)
project(sobel LANGUAGES CXX)

if(NOT TARGET kernelbind::runtime)
  find_package(kernelbind REQUIRED)
endif()

set(SOBEL_TARGETS device:fpga CACHE STRING "device:fpga for the emulator, intel-fpga for a board")
set(SOBEL_OPTIONS "" CACHE STRING "More options for kernelbind, such as --board=NAME")

add_executable(sobel main.cpp)
target_compile_features(sobel PRIVATE cxx_std_17)
target_compile_definitions(sobel PRIVATE MAX_WIDTH=4096)
add_opencl_wrappers(sobel SOURCES sobel.cl DEFINES MAX_WIDTH=4096
                    TARGETS ${SOBEL_TARGETS} NO_SOURCE OPTIONS ${SOBEL_OPTIONS})
