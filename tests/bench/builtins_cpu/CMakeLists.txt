if(NOT TARGET kernelbind_onednn OR NOT KERNELBIND_BUILD_GENERATOR)
  message(STATUS "kernelbind: the benchmark builtins_cpu needs oneDNN and the generator")
  return()
endif()

add_executable(bench_builtins_cpu main.cpp)
add_opencl_wrappers(bench_builtins_cpu MODULE nn BUILTINS pocl.dnn.conv2d.nchw.f32)
target_include_directories(bench_builtins_cpu PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_include_directories(bench_builtins_cpu SYSTEM PRIVATE "${KERNELBIND_ONEDNN_INCLUDE_DIR}")
target_link_libraries(bench_builtins_cpu PRIVATE "${KERNELBIND_ONEDNN_LIBRARY}")
kernelbind_add_benchmark(builtins_cpu COMMAND bench_builtins_cpu)

add_executable(bench_layers_cpu layers.cpp)
add_opencl_wrappers(bench_layers_cpu MODULE layers
                    BUILTINS "*.pitched.nhwc.f32" "*.strided.f32" "*.attention.f32")
kernelbind_add_benchmark(layers_cpu COMMAND bench_layers_cpu)

kernelbind_add_benchmark(registry COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/list.sh" $<TARGET_FILE:kernelbind>)
