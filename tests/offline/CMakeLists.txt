kernelbind_add_test(offline SOURCES compilers_test.cpp fpga_tools_test.cpp)
kernelbind_add_test(binaries PLATFORMS pocl intel-cpu intel-fpga
  SOURCES device_options_test.cpp forms_test.cpp fpga_test.cpp overrun_test.cpp)
kernelbind_add_device_test(aligned_spirv PLATFORMS pocl6 COMMAND test_binaries "[aligned]")
foreach(test test_offline test_binaries)
  add_dependencies(${test} kernelbind)
  target_compile_definitions(${test} PRIVATE
    GENERATOR="$<TARGET_FILE:kernelbind>"
    C_COMPILER="${CMAKE_C_COMPILER}"
    RUNTIME_HEADERS="${PROJECT_SOURCE_DIR}/runtime/include"
    RUNTIME_LIBRARY="$<TARGET_FILE:kernelbind_runtime>"
    FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()

# The tests make these modules' binaries, and put them on the search path.
add_opencl_wrappers(test_binaries SOURCES scale.cl MODULE bare
                    BINARIES scale.kbin scale.aocx NO_EMBED NO_SOURCE)
add_opencl_wrappers(test_binaries SOURCES scale.cl MODULE full
                    BINARIES scale.spirv.kbin scale.kbin NO_EMBED)
add_opencl_wrappers(test_binaries SOURCES scale.cl ranges.cl MODULE two LINK mix.cl)
add_opencl_wrappers(test_binaries SOURCES "${PROJECT_SOURCE_DIR}/samples/pipeline/pipeline.cl")

kernelbind_build_on_platform(all everywhere)
if(platform_is_installed)
  add_executable(everywhere everywhere.cpp)
  target_compile_options(everywhere PRIVATE -O0)
  add_opencl_wrappers(everywhere SOURCES ranges.cl LINK mix.cl NO_SOURCE
                      TARGETS spirv ptx device:fpga device:pocl)
  add_opencl_wrappers(everywhere SOURCES templates.clcpp TARGETS spirv ptx)
  kernelbind_add_device_test(everywhere PLATFORMS all COMMAND everywhere
    fpga=device-fpga "Intel(R) OpenCL=spirv" pocl=device-pocl)
endif()
