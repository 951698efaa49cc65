if(NOT KERNELBIND_WITH_ONEDNN)
  return()
endif()

# oneDNN's own package file replaces CMake's module for finding OpenCL.
find_path(KERNELBIND_ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.hpp)
find_library(KERNELBIND_ONEDNN_LIBRARY dnnl)
if(NOT KERNELBIND_ONEDNN_INCLUDE_DIR OR NOT KERNELBIND_ONEDNN_LIBRARY)
  message(STATUS "kernelbind: onednn is left out, as oneDNN (libdnnl-dev) was not found")
  return()
endif()

add_library(kernelbind_onednn MODULE
  attention.cpp convolution.cpp matmul.cpp provider.cpp quantized.cpp sgemm.cpp threads.cpp)
set_target_properties(kernelbind_onednn PROPERTIES
  PREFIX ""
  OUTPUT_NAME onednn
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/kernelbind/providers"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(kernelbind_onednn
  PRIVATE "${PROJECT_SOURCE_DIR}/runtime" "${PROJECT_SOURCE_DIR}/runtime/include")
target_include_directories(kernelbind_onednn SYSTEM PRIVATE "${KERNELBIND_ONEDNN_INCLUDE_DIR}")
target_link_libraries(kernelbind_onednn PRIVATE "${KERNELBIND_ONEDNN_LIBRARY}" OpenCL::OpenCL
                                                Threads::Threads)
target_link_options(kernelbind_onednn PRIVATE
  "LINKER:--version-script=${PROJECT_SOURCE_DIR}/runtime/core/exports.map")
add_dependencies(kernelbind_builtins kernelbind_onednn)
if(KERNELBIND_INSTALL)
  kernelbind_install_in_package(onednn)
  install(TARGETS kernelbind_onednn DESTINATION "${CMAKE_INSTALL_LIBDIR}/kernelbind/providers")
endif()
