# What a build for Windows can have. Include it after the options.

if(CMAKE_CXX_PLATFORM_ID STREQUAL MinGW AND NOT WIN32)
  message(FATAL_ERROR "kernelbind: this compiler is for Windows, but CMake has not been told. "
                      "Start again with -DCMAKE_SYSTEM_NAME=Windows.")
elseif(NOT WIN32)
  return()
elseif(NOT MINGW OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "kernelbind: for Windows, the runtime needs MinGW's GCC for 64 bits.")
elseif(KERNELBIND_BUILD_GENERATOR)
  message(FATAL_ERROR "kernelbind: the generator is a Linux program. Cross-build with "
                      "KERNELBIND_GENERATOR, or set KERNELBIND_BUILD_GENERATOR to OFF.")
endif()

foreach(layer TASKS SYCL MPI METACL ONEDNN)
  if(KERNELBIND_WITH_${layer})
    string(TOLOWER ${layer} name)
    message(STATUS "kernelbind: ${name} is left out, as it has not been ported to Windows")
    set(KERNELBIND_WITH_${layer} OFF)
  endif()
endforeach()

include("${CMAKE_CURRENT_LIST_DIR}/OpenCLForWindows.cmake")
_kernelbind_find_opencl_for_windows()
