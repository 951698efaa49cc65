# Two libraries whose kernel files start out the same, with macros that depend on the configuration.
cmake_minimum_required(VERSION 3.21)
project(two_libraries LANGUAGES C)

find_package(kernelbind REQUIRED)
foreach(name first second)
  add_library(${name} STATIC library.c)
  target_compile_definitions(${name} PRIVATE FUNCTION=${name})
  add_opencl_wrappers(${name} SOURCES ${name}/kernels.cl DEFINES "GAIN=$<IF:$<CONFIG:Debug>,1,10>")
endforeach()

add_executable(app main.c)
target_link_libraries(app PRIVATE first second)
