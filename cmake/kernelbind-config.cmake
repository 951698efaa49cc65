# find_package(kernelbind [COMPONENTS <target without kernelbind::>...])

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(kernelbind_FOUND FALSE)
  set(kernelbind_NOT_FOUND_MESSAGE "kernelbind needs CMake 3.21 or later")
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

if(NOT TARGET kernelbind::runtime)
  include("${CMAKE_CURRENT_LIST_DIR}/kernelbind-targets.cmake")
  # add_opencl_wrappers can be called from any folder, and for a target of any folder.
  get_directory_property(_kernelbind_targets IMPORTED_TARGETS)
  list(FILTER _kernelbind_targets INCLUDE REGEX "^kernelbind::")
  set_target_properties(${_kernelbind_targets} PROPERTIES IMPORTED_GLOBAL ON)
  unset(_kernelbind_targets)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/AddOpenCLWrappers.cmake")

foreach(_kernelbind_part IN LISTS kernelbind_FIND_COMPONENTS)
  if(TARGET kernelbind::${_kernelbind_part})
    set(kernelbind_${_kernelbind_part}_FOUND TRUE)
  elseif(kernelbind_FIND_REQUIRED_${_kernelbind_part})
    set(kernelbind_FOUND FALSE)
    set(kernelbind_NOT_FOUND_MESSAGE "this kernelbind was built without ${_kernelbind_part}")
  endif()
endforeach()
