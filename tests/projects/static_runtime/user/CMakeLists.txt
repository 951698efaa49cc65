cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C)

find_package(solver REQUIRED)
add_executable(app main.c)
target_link_libraries(app PRIVATE solver)
