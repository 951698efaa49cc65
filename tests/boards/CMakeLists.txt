# For the platforms intel-board and xrt. on-platform finds it in lib/.
add_library(board_layer MODULE layer.cpp)
set_target_properties(board_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_include_directories(board_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(board_layer PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(board_layer PRIVATE -O0)

add_executable(test_boards boards_test.cpp)
target_link_libraries(test_boards PRIVATE kernelbind_test_support)
kernelbind_add_device_test(boards PLATFORMS intel-board COMMAND test_boards "~[xrt]")
kernelbind_add_device_test(boards PLATFORMS xrt COMMAND test_boards "~[intel]")
set(compiler "${CMAKE_CURRENT_SOURCE_DIR}/compiler")
add_opencl_wrappers(test_boards MODULE card SOURCES adding.cl printing.cl TARGETS intel-fpga xilinx
  OPTIONS --board a10gx --platform xilinx_u200_gen3x16 --tool "aoc=${compiler}"
          --tool "v++=${compiler}")
add_dependencies(test_boards board_layer)

if(KERNELBIND_BUILD_GENERATOR)
  kernelbind_add_device_test(busy_board PLATFORMS intel-board
                             COMMAND env BOARD_BUSY=1 $<TARGET_FILE:kernelbind> devices)
  set_tests_properties(busy_board.intel-board PROPERTIES
    PASS_REGULAR_EXPRESSION "\n0 +fpga +.cannot be opened.*\n1 \\* +fpga +a10gx")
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
