# Debian's package file for ONNX needs protobuf's targets to be there already.
find_package(Protobuf QUIET)
if(Protobuf_FOUND)
  find_package(ONNX QUIET CONFIG)
endif()
if(NOT ONNX_FOUND)
  message(STATUS "kernelbind: onnx is left out, as ONNX (libonnx-dev) was not found, "
                 "or protobuf (libprotobuf-dev)")
  return()
endif()

add_library(kernelbind_onnx STATIC
  builder.cpp
  call.cpp
  check.cpp
  import.cpp
  inputs.cpp
  interface.cpp
  load_reader.cpp
  lower.cpp
  memory.cpp
  operators/arithmetic.cpp
  operators/constants.cpp
  operators/layout.cpp
  operators/linear.cpp
  operators/pooling.cpp
  operators/product.cpp
  operators/quantized.cpp
  operators/resize.cpp
  operators/window.cpp
  report.cpp
  site.cpp
  support.cpp
  tensor.cpp
  view.cpp)
target_link_libraries(kernelbind_onnx PUBLIC kernelbind_emit kernelbind_registry ${CMAKE_DL_LIBS})

add_library(kernelbind_onnx_reader MODULE reader/reader.cpp tensor.cpp)
set_target_properties(kernelbind_onnx_reader PROPERTIES
  PREFIX ""
  OUTPUT_NAME onnx-reader
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/kernelbind"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(kernelbind_onnx_reader PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(kernelbind_onnx_reader PRIVATE
  $<IF:$<TARGET_EXISTS:ONNX::onnx_proto>,ONNX::onnx_proto,onnx_proto> fmt::fmt)
target_link_options(kernelbind_onnx_reader PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/reader/exports.map")
add_dependencies(kernelbind_onnx kernelbind_onnx_reader)
if(KERNELBIND_INSTALL)
  install(TARGETS kernelbind_onnx_reader DESTINATION "${CMAKE_INSTALL_LIBDIR}/kernelbind")
endif()

file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
foreach(target kernelbind_onnx kernelbind_onnx_reader)
  target_compile_definitions(${target} PRIVATE KERNELBIND_VERSION="${PROJECT_VERSION}"
                             KERNELBIND_LIBRARIES_FROM_PROGRAM="${libraries}")
  # These compile much sooner so.
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endforeach()
