cmake_minimum_required(VERSION 3.21)
project(listen LANGUAGES CXX)

if(NOT TARGET kernelbind::runtime)
  find_package(kernelbind REQUIRED)
endif()
include(../common/Models.cmake)
if(why_no_models)
  message(STATUS "listen is left out, as ${why_no_models}")
  return()
endif()

set(LISTEN_TARGETS device:fpga CACHE STRING "device:fpga for the emulator, intel-fpga for a board")
set(LISTEN_OPTIONS "" CACHE STRING "More options for kernelbind, such as --board=NAME")

make_model(tones.onnx sounds.wav expected.txt)
add_executable(listen main.cpp)
target_compile_features(listen PRIVATE cxx_std_17)
# The budget is too small for all of the weights, so each layer's are loaded just before it runs.
add_opencl_wrappers(listen MODULE tones SOURCES tones.onnx BUILTINS pocl.io.stream.in.i8
                    MEMORY_BUDGET 116K
                    TARGETS ${LISTEN_TARGETS} NO_SOURCE OPTIONS ${LISTEN_OPTIONS})
