# Each kind of target, in a project that has no C++.
cmake_minimum_required(VERSION 3.21)
project(in_c LANGUAGES C)

find_package(kernelbind REQUIRED)

# add_library_and_user(<name> <type> <keyword>...)
function(add_library_and_user name type)
  add_library(${name} ${type} solve.c)
  add_opencl_wrappers(${name} ${ARGN} SOURCES ../kernels.cl)
  add_executable(uses_${name} ../user/main.c no_headers.c)
  target_link_libraries(uses_${name} PRIVATE ${name})
endfunction()

add_library_and_user(shared SHARED STATIC_RUNTIME)
add_library_and_user(archive STATIC PRIVATE STATIC_RUNTIME)
add_library_and_user(only_private SHARED PRIVATE)

add_executable(calls_opencl ../user/main.c solve.c)
add_opencl_wrappers(calls_opencl STATIC_RUNTIME SOURCES ../kernels.cl)
target_compile_definitions(calls_opencl PRIVATE CALLS_OPENCL)
target_link_libraries(calls_opencl PRIVATE OpenCL::OpenCL)

# Both runtimes meet in one link.
add_executable(both both.c)
add_opencl_wrappers(both MODULE own SOURCES ../kernels.cl)
target_link_libraries(both PRIVATE archive)

# One module is for the library's users, and one is not.
add_library(mixed STATIC solve.c)
add_opencl_wrappers(mixed PRIVATE SOURCES ../kernels.cl)
add_opencl_wrappers(mixed MODULE offered SOURCES ../kernels.cl)
add_executable(uses_mixed ../user/main.c no_headers.c)
target_compile_definitions(uses_mixed PRIVATE OFFERED)
target_link_libraries(uses_mixed PRIVATE mixed)

if(MISTAKE)
  add_opencl_wrappers(shared MODULE more ${MISTAKE} SOURCES ../kernels.cl)
endif()
