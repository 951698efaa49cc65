find_program(KERNELBIND_TEST_CLANG NAMES clang-${KERNELBIND_LLVM_VERSION} clang REQUIRED)
find_program(KERNELBIND_TEST_GCC gcc REQUIRED)

add_executable(limited_work limited_work.cpp)
target_link_libraries(limited_work PRIVATE kernelbind_support)

kernelbind_add_test(tool
  SOURCES command_line.cpp concatenate.cpp depfiles.cpp generated_code.cpp limits.cpp outputs.cpp
          specialising.cpp wrong_calls.cpp
  LIBRARIES kernelbind_llvm kernelbind_support)
target_compile_definitions(test_tool PRIVATE
  GENERATOR="$<TARGET_FILE:kernelbind>"
  LIMITED_WORK="$<TARGET_FILE:limited_work>"
  CLANG="${KERNELBIND_TEST_CLANG}"
  GCC="${KERNELBIND_TEST_GCC}"
  RUNTIME_HEADERS="${PROJECT_SOURCE_DIR}/runtime/include"
  RUNTIME_LIBRARY="$<TARGET_FILE:kernelbind_runtime>"
  FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(test_tool kernelbind limited_work)

find_package(OpenCL REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME msvc COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_msvc.py"
                           $<TARGET_FILE:kernelbind> "${KERNELBIND_TEST_CLANG}" "${OpenCL_INCLUDE_DIR}")
