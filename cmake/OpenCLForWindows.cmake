# Helps CMake's FindOpenCL where the target is Windows, and only OpenCL's headers are at hand.

include_guard(GLOBAL)

# Sets <result> to a folder that holds a copy of <folder>/<library>, and nothing else. The headers
# may be in the build machine's /usr/include, whose C library must not hide MinGW's.
function(_kernelbind_copy_headers result folder library)
  set(copy "${CMAKE_BINARY_DIR}/kernelbind-windows/${library}-headers")
  file(COPY "${folder}/${library}" DESTINATION "${copy}")
  set(${result} "${copy}" PARENT_SCOPE)
endfunction()

# Sets <result> to an import library for OpenCL.dll, of the functions that the headers declare.
function(_kernelbind_make_import_library result headers)
  set(stem "${CMAKE_BINARY_DIR}/kernelbind-windows/libOpenCL")
  file(GLOB files "${headers}/CL/cl.h" "${headers}/CL/cl_gl.h")
  set(names "")
  foreach(file IN LISTS files)
    file(READ "${file}" text)
    string(REGEX MATCHALL "CL_API_CALL[ \t\r\n]+cl[A-Za-z0-9]+" found "${text}")
    list(APPEND names ${found})
  endforeach()
  list(TRANSFORM names REPLACE "CL_API_CALL[ \t\r\n]+" "")
  list(JOIN names "\n" names)
  file(CONFIGURE OUTPUT "${stem}.def" CONTENT "LIBRARY OpenCL.dll\nEXPORTS\n${names}\n")
  if("${stem}.def" IS_NEWER_THAN "${stem}.dll.a")
    execute_process(COMMAND "${CMAKE_DLLTOOL}" -d libOpenCL.def -l libOpenCL.dll.a
                    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}/kernelbind-windows"
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()
  set(${result} "${stem}.dll.a" PARENT_SCOPE)
endfunction()

# Defines OpenCL::OpenCL for every folder, and sets OpenCL_INCLUDE_DIRS.
function(_kernelbind_find_opencl_for_windows)
  find_path(OpenCL_INCLUDE_DIR CL/cl.h)
  if(NOT EXISTS "${OpenCL_INCLUDE_DIR}/CL/cl.h")
    message(FATAL_ERROR "kernelbind: set OpenCL_INCLUDE_DIR to a folder that holds CL/cl.h, "
                        "such as /usr/include. It is '${OpenCL_INCLUDE_DIR}'.")
  endif()
  _kernelbind_copy_headers(OpenCL_INCLUDE_DIR "${OpenCL_INCLUDE_DIR}" CL)
  find_library(OpenCL_LIBRARY OpenCL)
  if(NOT OpenCL_LIBRARY OR OpenCL_LIBRARY MATCHES "/kernelbind-windows/")
    _kernelbind_make_import_library(OpenCL_LIBRARY "${OpenCL_INCLUDE_DIR}")
    set(OpenCL_LIBRARY "${OpenCL_LIBRARY}" CACHE FILEPATH "The import library of OpenCL.dll" FORCE)
  endif()
  if(NOT TARGET OpenCL::OpenCL)
    find_package(OpenCL REQUIRED)
    set_target_properties(OpenCL::OpenCL PROPERTIES IMPORTED_GLOBAL ON)
  endif()
  set(OpenCL_INCLUDE_DIRS "${OpenCL_INCLUDE_DIR}" PARENT_SCOPE)
endfunction()
