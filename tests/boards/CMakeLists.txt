# For the platforms intel-board and xrt. on-platform finds it in lib/.
add_library(board_layer MODULE layer/commands.cpp layer/layer.cpp layer/memory.cpp
                               layer/programs.cpp)
set_target_properties(board_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_include_directories(board_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(board_layer PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(board_layer PRIVATE -O0)

add_executable(test_boards banks_test.cpp boards_test.cpp builtins_test.cpp switch_test.cpp)
target_link_libraries(test_boards PRIVATE kernelbind_test_support)
kernelbind_add_device_test(boards PLATFORMS intel-board COMMAND test_boards "~[xrt]")
kernelbind_add_device_test(boards PLATFORMS xrt COMMAND test_boards "~[intel]")
set(compiler "${CMAKE_CURRENT_SOURCE_DIR}/compiler")
set(for_boards TARGETS intel-fpga xilinx OPTIONS --board a10gx --platform xilinx_u200_gen3x16
               --tool "aoc=${compiler}" --tool "v++=${compiler}")
add_opencl_wrappers(test_boards MODULE card SOURCES adding.cl printing.cl ${for_boards})
add_opencl_wrappers(test_boards SOURCES piping.cl TARGETS xilinx
                    OPTIONS --platform xilinx_u200_gen3x16 --tool "v++=${compiler}")
add_opencl_wrappers(test_boards MODULE guarded CHECKED SOURCES adding.cl printing.cl ${for_boards})
# The last two both define the function `activate`.
add_opencl_wrappers(test_boards MODULE parts BUILTINS pocl.add.i32 kernelbind.dnn.activate.f32
                    kernelbind.dnn.conv2d.fused.nchw.f32 NO_EMBED ${for_boards})
if(TARGET kernelbind_onnx)
  add_opencl_wrappers(test_boards SOURCES ../promises/golden/0.1/programs/ramp.onnx
                      DIMENSIONS batch=1 ${for_boards})
  target_compile_definitions(test_boards PRIVATE HAS_MODEL)
endif()
add_dependencies(test_boards board_layer)

if(KERNELBIND_BUILD_GENERATOR)
  kernelbind_add_device_test(busy_board PLATFORMS intel-board
                             COMMAND env BOARD_BUSY=1 $<TARGET_FILE:kernelbind> devices)
  set_tests_properties(busy_board.intel-board PROPERTIES
    PASS_REGULAR_EXPRESSION "\n0 +fpga +.cannot be opened.*\n1 \\* +fpga +a10gx")
  kernelbind_add_device_test(busy_board_builtins PLATFORMS intel-board
    COMMAND env BOARD_BUSY=1 $<TARGET_FILE:kernelbind> builtins verify pocl.add.i32)
endif()

foreach(suite builtins checked memory runtime sycl_host tasks)
  if(TARGET test_${suite})
    kernelbind_add_device_test(${suite} PLATFORMS intel-board xrt COMMAND test_${suite})
    add_dependencies(test_${suite} board_layer)
  endif()
endforeach()
if(TARGET test_mpi)
  add_dependencies(test_mpi board_layer)
endif()
