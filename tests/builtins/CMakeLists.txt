add_library(builtins_module STATIC)
add_opencl_wrappers(builtins_module MODULE nn SOURCES own.cl REGISTRIES registry
                    BUILTINS "pocl.*" "khronos.openvx.scale_image.*.u8" "khronos.*.u8.f32"
                             "kernelbind.dnn.conv2d.*" "acme.*" pocl.add.i8
                             kernelbind.dnn.attention.f32 kernelbind.dnn.matmul.strided.f32)

kernelbind_add_test(builtins ON_DEVICES SOURCES cpu.cpp semantics.cpp serving.cpp streams.cpp
                    LIBRARIES builtins_module)
if(TARGET kernelbind_onednn)
  target_compile_definitions(test_builtins PRIVATE HAS_ONEDNN)
endif()
if(TARGET kernelbind::tasks)
  target_compile_definitions(test_builtins PRIVATE HAS_TASKS)
  target_link_libraries(test_builtins PRIVATE kernelbind::tasks)
endif()

add_executable(builtins_program program.c)
target_link_libraries(builtins_program PRIVATE builtins_module)
kernelbind_add_device_test(builtins_program COMMAND builtins_program)

# What `kernelbind builtins verify` does, for a machine without the generator.
add_executable(verify_builtins verify.c)
add_opencl_wrappers(verify_builtins MODULE all BUILTINS "*")

# The portable kernels for GPUs, on the platform that builds their many variants fastest.
kernelbind_add_device_test(builtins_tiles PLATFORMS intel-quick
                           COMMAND verify_builtins pocl_sgemm_local_f32 tiles)
foreach(implementation depthwise winograd implicit_gemm)
  kernelbind_add_device_test(builtins_${implementation} PLATFORMS intel-quick
    COMMAND verify_builtins kernelbind_dnn_conv2d_fused_nchw_f32 ${implementation})
endforeach()
kernelbind_add_device_test(builtins_attention PLATFORMS intel-quick
  COMMAND kernelbind builtins verify --implementation tiles "*.attention.f32")
kernelbind_add_device_test(builtins_products PLATFORMS intel-quick
  COMMAND kernelbind builtins verify --implementation tiles "*.matmul.f32" "*.strided.f16")
kernelbind_add_device_test(builtins_pitched_products PLATFORMS intel-quick
  COMMAND verify_builtins kernelbind_dnn_conv2d_pitched_nhwc_f32 implicit_gemm,winograd)
kernelbind_add_device_test(builtins_pitched_direct PLATFORMS intel-quick
  COMMAND verify_builtins "kernelbind_dnn_conv2d_pitched_nhwc_f*" depthwise,stem,few_rows)
kernelbind_add_device_test(builtins_pitched_halves PLATFORMS intel-quick
  COMMAND verify_builtins kernelbind_dnn_conv2d_pitched_nhwc_f16 implicit_gemm)
kernelbind_add_device_test(builtins_layers PLATFORMS intel-quick oclgrind
  COMMAND kernelbind builtins verify --implementation flat,rows,lines
          "*.pool2d.*" "*.mean.*" "*.softmax.*" "*.resize.*")

kernelbind_add_device_test(builtins_quantized_cpu PLATFORMS pocl
  COMMAND kernelbind builtins verify "*.pitched.nhwc.i8*")
kernelbind_add_device_test(builtins_quantized_gpu PLATFORMS intel-quick
  COMMAND kernelbind builtins verify "*.pitched.nhwc.i8*" --implementation quads,channels)

add_library(builtins_plugin MODULE plugin.c)
set_target_properties(builtins_plugin PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/providers")
target_include_directories(builtins_plugin PRIVATE "${PROJECT_SOURCE_DIR}/runtime/include"
                                                   ${OpenCL_INCLUDE_DIRS})

kernelbind_add_test(builtins_command PLATFORMS pocl SOURCES command.cpp
                    LIBRARIES kernelbind_registry_format)
target_compile_definitions(test_builtins_command PRIVATE
  GENERATOR="$<TARGET_FILE:kernelbind>"
  PROGRAM="$<TARGET_FILE:builtins_program>"
  PROVIDERS="$<TARGET_FILE_DIR:builtins_plugin>"
  SOURCES="${PROJECT_SOURCE_DIR}")
add_dependencies(test_builtins_command kernelbind builtins_program builtins_plugin)
kernelbind_add_device_test(builtins_native PLATFORMS pocl6 COMMAND test_builtins_command "[native]")
kernelbind_add_device_test(builtins_spirv PLATFORMS intel-cpu COMMAND test_builtins_command "[spirv]")

# The kernels for CPUs.
kernelbind_add_device_test(builtins_vectors PLATFORMS pocl intel-cpu
  COMMAND kernelbind builtins verify --device 0
          --implementation cpu_direct,cpu_depthwise,cpu_winograd,cpu_panels,cpu_rows,cpu_attention
          "*.pitched.nhwc.f32" "*.matmul*.f32" "*.attention.f32")
