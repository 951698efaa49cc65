cmake_minimum_required(VERSION 3.21)
project(conv1d LANGUAGES CXX)

if(NOT TARGET kernelbind::tasks)
  find_package(kernelbind REQUIRED COMPONENTS tasks)
endif()

add_executable(conv1d main.cpp)
target_link_libraries(conv1d PRIVATE kernelbind::tasks)
add_opencl_wrappers(conv1d SOURCES filter.cl)
add_opencl_wrappers(conv1d SOURCES separate.cl LINK pixel.cl)
