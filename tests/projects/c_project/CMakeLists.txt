cmake_minimum_required(VERSION 3.21)
project(c_project LANGUAGES C)

find_package(kernelbind REQUIRED)
add_executable(app main.c)
set_target_properties(app PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(app PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(app m)
add_opencl_wrappers(app SOURCES "kernels/scale é.cl" INCLUDES include DEFINES "INDEX(i)=(i)")
