cmake_minimum_required(VERSION 3.21)
project(pipeline LANGUAGES CXX)

if(NOT TARGET kernelbind::runtime)
  find_package(kernelbind REQUIRED)
endif()

set(PIPELINE_TARGETS device:fpga CACHE STRING "device:fpga for the emulator, intel-fpga for a board")
set(PIPELINE_OPTIONS "" CACHE STRING "More options for kernelbind, such as --board=NAME")

add_executable(pipeline main.cpp)
target_compile_features(pipeline PRIVATE cxx_std_17)
# The binary is not embedded: it is written beside the executable, and found there.
add_opencl_wrappers(pipeline SOURCES pipeline.cl
                    TARGETS ${PIPELINE_TARGETS} NO_SOURCE NO_EMBED OPTIONS ${PIPELINE_OPTIONS})
