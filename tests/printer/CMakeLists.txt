find_package(fmt REQUIRED)

add_executable(print_ir print_ir.cpp)
target_link_libraries(print_ir PRIVATE kernelbind_printer)
target_compile_options(print_ir PRIVATE -O0)

kernelbind_add_test(printed_text SOURCES text_test.cpp)
kernelbind_add_test(printed_kernels ON_DEVICES SOURCES device_test.cpp opencl_test.cpp
  LIBRARIES kernelbind_runtime fmt::fmt ${CMAKE_DL_LIBS})
add_opencl_wrappers(test_printed_kernels SOURCES classes.clcpp DEFINES SCALE=3)
add_dependencies(test_printed_text kernelbind kernelbind_outliner)

find_program(KERNELBIND_TEST_CLANG clang++-${KERNELBIND_LLVM_VERSION} REQUIRED)
# For spir64, Clang finds only its own headers and those in /usr/include.
set(includes ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(FILTER includes EXCLUDE REGEX "/gcc/.*/include$|/clang/")
list(JOIN includes ":" includes)
foreach(test test_printed_text test_printed_kernels)
  add_dependencies(${test} print_ir)
  target_compile_definitions(${test} PRIVATE
    CLANG="${KERNELBIND_TEST_CLANG}"
    HOST_TRIPLE="${CMAKE_SYSTEM_PROCESSOR}-linux-gnu"
    HOST_INCLUDES="${includes}"
    PRINT_IR="$<TARGET_FILE:print_ir>"
    GENERATOR="$<TARGET_FILE:kernelbind>"
    FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
