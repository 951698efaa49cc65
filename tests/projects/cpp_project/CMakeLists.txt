# The wrappers sit in a static library, and are added from another folder than its own.
cmake_minimum_required(VERSION 3.21)
project(cpp_project LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

add_library(kernels STATIC)
add_subdirectory(physics)

add_executable(app main.cpp)
target_link_libraries(app PRIVATE kernels)
