cmake_minimum_required(VERSION 3.21)
project(detect LANGUAGES CXX)

if(NOT TARGET kernelbind::runtime)
  find_package(kernelbind REQUIRED)
endif()
include(../common/Models.cmake)
if(why_no_models)
  message(STATUS "detect is left out, as ${why_no_models}")
  return()
endif()

make_model(yolo.onnx frames.ppm expected.f32)
add_executable(detect main.cpp)
target_compile_features(detect PRIVATE cxx_std_17)
add_opencl_wrappers(detect SOURCES yolo.onnx)
add_opencl_wrappers(detect MODULE vx BUILTINS khronos.openvx.scale_image.bl.u8
                                              khronos.openvx.tensor_convert_depth.u8.f32)
