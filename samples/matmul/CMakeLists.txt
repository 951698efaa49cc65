cmake_minimum_required(VERSION 3.21)
project(matmul LANGUAGES CXX)

if(NOT TARGET kernelbind::tasks)
  find_package(kernelbind REQUIRED COMPONENTS tasks)
endif()

add_library(matmul_product STATIC product.cpp)
target_include_directories(matmul_product PUBLIC .)
target_link_libraries(matmul_product PUBLIC kernelbind::tasks)
add_opencl_wrappers(matmul_product SOURCES sgemm.cl)

add_executable(matmul main.cpp)
target_link_libraries(matmul PRIVATE matmul_product)
