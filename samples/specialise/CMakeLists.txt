cmake_minimum_required(VERSION 3.21)
project(specialise LANGUAGES CXX)

if(NOT TARGET kernelbind::runtime)
  find_package(kernelbind REQUIRED)
endif()

add_library(specialise_matrix STATIC matrix.cpp)
target_compile_features(specialise_matrix PUBLIC cxx_std_17)
add_opencl_wrappers(specialise_matrix SOURCES gemv.cl
  REQUIRES TILE=64 WIDTH=1
  EXPORT "MAX_*"
  OPTIONS_FOR gpu=-cl-mad-enable)

add_executable(specialise main.cpp)
target_link_libraries(specialise PRIVATE specialise_matrix)
