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
  calls/builder.cpp calls/call.cpp calls/memory.cpp calls/view.cpp
  kernels/schedule.cpp kernels/source.cpp kernels/spelling.cpp kernels/statements.cpp
  loops/expression.cpp loops/fold.cpp loops/formula.cpp loops/functions.cpp loops/index.cpp
  loops/loop.cpp
  model/load_reader.cpp model/tensor.cpp
  operators/constants.cpp operators/convolution.cpp operators/einsum.cpp
  operators/elementwise.cpp
  operators/indexing.cpp operators/layout.cpp operators/linear.cpp operators/lookup.cpp
  operators/node_context.cpp operators/normalization.cpp operators/padding.cpp
  operators/pooling.cpp operators/product.cpp operators/reductions.cpp
  operators/resize.cpp operators/window.cpp
  passes/activations.cpp passes/attention.cpp passes/copies.cpp passes/epilogues.cpp
  passes/graph.cpp passes/inlining.cpp passes/operands.cpp passes/optimise.cpp
  passes/reductions.cpp passes/tables.cpp passes/types.cpp
  quantized/layer.cpp quantized/microsoft.cpp quantized/operators.cpp quantized/patterns.cpp
  quantized/quantization.cpp
  check.cpp import.cpp inputs.cpp interface.cpp lower.cpp network_writer.cpp)
target_link_libraries(kernelbind_onnx PUBLIC kernelbind_emit)

add_library(kernelbind_onnx_reader MODULE reader/reader.cpp model/tensor.cpp)
set_target_properties(kernelbind_onnx_reader PROPERTIES
  PREFIX ""
  OUTPUT_NAME onnx-reader
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/kernelbind"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(kernelbind_onnx_reader PRIVATE "${PROJECT_SOURCE_DIR}/src"
                                                          ${OpenCL_INCLUDE_DIRS})
target_link_libraries(kernelbind_onnx_reader PRIVATE
  $<IF:$<TARGET_EXISTS:ONNX::onnx_proto>,ONNX::onnx_proto,onnx_proto> fmt::fmt)
target_link_options(kernelbind_onnx_reader PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/reader/exports.map")
add_dependencies(kernelbind_onnx kernelbind_onnx_reader)
if(KERNELBIND_INSTALL)
  kernelbind_install_in_package(onnx)
  install(TARGETS kernelbind_onnx_reader DESTINATION "${CMAKE_INSTALL_LIBDIR}/kernelbind")
endif()

file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
foreach(target kernelbind_onnx kernelbind_onnx_reader)
  target_compile_definitions(${target} PRIVATE KERNELBIND_VERSION="${PROJECT_VERSION}"
                             KERNELBIND_LIBRARIES_FROM_PROGRAM="${libraries}")
  # They compile much sooner at -O1.
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endforeach()
