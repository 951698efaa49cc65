# The built-ins with inline PTX, on an emulator of NVIDIA's instructions: see layer.cpp.
find_program(PTX_CLANG NAMES clang-19 clang)
find_file(PTX_LIBCLC nvptx64--nvidiacl.bc PATHS /usr/lib/clc /usr/lib64/clc /usr/share/clc)
if(NOT PTX_CLANG OR NOT PTX_LIBCLC)
  add_test(NAME ptx COMMAND "${CMAKE_COMMAND}" -E echo
           "SKIPPED: the built-ins with inline PTX, which need Clang and libclc")
  set_tests_properties(ptx PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  return()
endif()
set(compiler
    "${PTX_CLANG} -x cl -target nvptx64-nvidia-nvcl --cuda-feature=+ptx80 -O2 -S -o - \
-Xclang -mlink-builtin-bitcode -Xclang ${PTX_LIBCLC}")

add_library(ptx_layer MODULE arithmetic.cpp kernel.cpp layer.cpp matrices.cpp memory.cpp warp.cpp)
target_include_directories(ptx_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(ptx_layer PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(ptx_layer PRIVATE -O2)

# Few compute units make samples small.
function(add_ptx_test name capability units entry implementation)
  kernelbind_add_device_test(ptx_${name} PLATFORMS pocl
    COMMAND env "OPENCL_LAYERS=$<TARGET_FILE:ptx_layer>" KERNELBIND_CACHE_DIR=
            "PTX_COMPILER=${compiler}" PTX_SM=${capability} PTX_UNITS=${units}
            $<TARGET_FILE:kernelbind> builtins verify --device 0 ${entry}
            --implementation ${implementation})
endfunction()

add_ptx_test(attention_f16 90 1 "*.attention.f16" mma)
add_ptx_test(attention_tf32 80 1 "*.attention.f32" mma)
add_ptx_test(strided_f16 80 2 "*.strided.f16" mma)
add_ptx_test(strided_tf32 90 2 "*.strided.f32" mma)
add_ptx_test(nhwc_mma 80 4 "*.pitched.nhwc.f16" mma)
add_ptx_test(dp4a 90 4 "*.pitched.nhwc.i8.i32" dp4a)
add_ptx_test(tf32 90 1 "*.pitched.nhwc.f32" mma,wgmma)
add_ptx_test(nchw 90 1 pocl.dnn.conv2d.nchw.f16 mma,wgmma)
add_ptx_test(sgemm 90 1 pocl.sgemm.tensor.f16f16f32 mma,wgmma)

function(add_fault_test fault message)
  string(APPEND compiler " -DFAULT=${fault}")
  add_ptx_test(fault_${fault} 80 1
               "pocl.copy.i8;--registry;${CMAKE_CURRENT_SOURCE_DIR}/registry" faulty)
  set_tests_properties(ptx_fault_${fault}.pocl PROPERTIES PASS_REGULAR_EXPRESSION "${message}")
endfunction()

add_fault_test(1 "misaligned")
add_fault_test(2 "has not been waited for")
add_fault_test(3 "races with another warp")
