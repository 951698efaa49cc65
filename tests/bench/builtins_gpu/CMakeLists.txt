add_executable(bench_builtins_gpu bench.cpp)
add_opencl_wrappers(bench_builtins_gpu MODULE nn SOURCES triad.cl
  BUILTINS "pocl.arith.*" pocl.copy.i8 khronos.openvx.tensor_convert_depth.u8.f32 "pocl.sgemm.*"
           pocl.dnn.conv2d.nchw.f32 pocl.dnn.conv2d.nchw.f16 kernelbind.dnn.conv2d.fused.nchw.f32)

find_library(CLBLAST_LIBRARY clblast)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h)
if(CLBLAST_LIBRARY AND CLBLAST_INCLUDE_DIR)
  target_link_libraries(bench_builtins_gpu PRIVATE "${CLBLAST_LIBRARY}")
  target_include_directories(bench_builtins_gpu SYSTEM PRIVATE "${CLBLAST_INCLUDE_DIR}")
  target_compile_definitions(bench_builtins_gpu PRIVATE HAS_CLBLAST)
endif()

kernelbind_add_benchmark(builtins_gpu
  COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" $<TARGET_FILE:bench_builtins_gpu>)

# It replaces the directives of tuned implementations, so it needs the library's private parts.
add_executable(bench_builtins_sweep sweep.cpp)
target_link_libraries(bench_builtins_sweep PRIVATE kernelbind_builtins_objects)
add_opencl_wrappers(bench_builtins_sweep MODULE swept BUILTINS "kernelbind.dnn.*" "pocl.sgemm.*"
                    "pocl.dnn.conv2d.nchw.f*")
kernelbind_add_benchmark(builtins_sweep
  COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/sweep.py" $<TARGET_FILE:bench_builtins_sweep>)
