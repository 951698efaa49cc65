cmake_minimum_required(VERSION 3.21)
project(kernelbind VERSION 0.1.0 DESCRIPTION "Typed C and C++ calls for OpenCL kernels"
        LANGUAGES C CXX)

option(KERNELBIND_BUILD_GENERATOR "Build the kernelbind command, which needs LLVM and Clang" ON)
option(KERNELBIND_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KERNELBIND_BUILD_SAMPLES "Build the samples" ${KERNELBIND_BUILD_TESTS})
option(KERNELBIND_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(KERNELBIND_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(KERNELBIND_INSTALL "Add the install rules" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/ProjectOptions.cmake)
include(cmake/AddOpenCLWrappers.cmake)
include(cmake/Install.cmake)

add_subdirectory(runtime)
if(KERNELBIND_BUILD_GENERATOR)
  add_subdirectory(src)
endif()

if(KERNELBIND_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KERNELBIND_BUILD_SAMPLES)
  add_subdirectory(samples)
endif()

kernelbind_install_package()
