cmake_minimum_required(VERSION 3.21)
project(stream LANGUAGES CXX)

if(NOT TARGET kernelbind::runtime)
  find_package(kernelbind REQUIRED)
endif()

add_executable(stream main.cpp)
target_compile_features(stream PRIVATE cxx_std_17)
add_opencl_wrappers(stream SOURCES stream.cl)
