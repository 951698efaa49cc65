# Takes kernelbind from a git repository, a folder of sources or an installed package.
cmake_minimum_required(VERSION 3.21)
project(main_job LANGUAGES CXX)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(kernelbind GIT_REPOSITORY "${FROM_GIT}" GIT_TAG "${COMMIT}")
  FetchContent_MakeAvailable(kernelbind)
elseif(FROM_FOLDER)
  add_subdirectory("${FROM_FOLDER}" kernelbind EXCLUDE_FROM_ALL)
else()
  find_package(kernelbind REQUIRED COMPONENTS builtins)
  if(NOT kernelbind_DIR MATCHES "^${FROM_PREFIX}/")
    message(FATAL_ERROR "found ${kernelbind_DIR}, which is not in ${FROM_PREFIX}")
  endif()
endif()

add_executable(app main.cpp)
add_opencl_wrappers(app SOURCES blas.cl BUILTINS pocl.add.i32)
