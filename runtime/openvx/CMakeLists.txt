if(WIN32 OR NOT (KERNELBIND_BUILD_GENERATOR OR KERNELBIND_GENERATOR))
  message(STATUS "kernelbind: openvx is left out, as it needs the generator and is not for Windows")
  return()
endif()

add_library(kernelbind_openvx SHARED
  objects/context.cpp objects/object.cpp objects/reference.cpp
  data/attributes.cpp data/block.cpp data/containers.cpp data/data.cpp data/image.cpp data/meta.cpp
  data/tensor.cpp data/values.cpp data/view.cpp
  graph/graph.cpp graph/node.cpp graph/run.cpp graph/verify.cpp
  kernels/launch.cpp kernels/lookup.cpp kernels/standard.cpp kernels/user.cpp)
add_library(kernelbind::openvx ALIAS kernelbind_openvx)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(kernelbind_openvx PROPERTIES
  OUTPUT_NAME kernelbind-openvx
  EXPORT_NAME openvx
  VERSION ${PROJECT_VERSION}
  SOVERSION 0
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  LINK_DEPENDS "${exports}")
# A call's time goes to the driver, so this costs nothing, and compiles much faster.
target_compile_options(kernelbind_openvx PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
target_link_libraries(kernelbind_openvx PUBLIC kernelbind_builtins
                      PRIVATE kernelbind_os kernelbind_runtime_support)
target_link_options(kernelbind_openvx PRIVATE "LINKER:-z,nodelete" "LINKER:--version-script=${exports}")

# The headers have a folder of their own, so that they hide no other OpenVX on the system.
set(folder "${CMAKE_INSTALL_INCLUDEDIR}/kernelbind-openvx")
target_include_directories(kernelbind_openvx INTERFACE "$<INSTALL_INTERFACE:${folder}>")
if(KERNELBIND_INSTALL)
  install(DIRECTORY ../include/VX DESTINATION "${folder}")
  install(FILES ../include/kernelbind/openvx.h ../include/kernelbind/openvx.hpp
          DESTINATION "${folder}/kernelbind")
endif()
set(more_cflags "-I\${includedir}/kernelbind-openvx")
kernelbind_install_library(kernelbind_openvx "OpenVX graphs on OpenCL" kernelbind-builtins)

add_subdirectory(functions)
