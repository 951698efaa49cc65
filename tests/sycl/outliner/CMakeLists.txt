find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  find_program(KERNELBIND_TEST_OTHER_CXX NAMES clang++-${KERNELBIND_LLVM_VERSION} clang++-19 clang++
               REQUIRED)
else()
  find_program(KERNELBIND_TEST_OTHER_CXX g++ REQUIRED)
endif()
set(includes "${PROJECT_SOURCE_DIR}/runtime/include")

# Builds a program with the project's compiler, and what was made of its sources with the other.
function(add_outliner_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PLAIN;SOURCES")
  # The linker takes the first copy of an inline function, so the plain sources lead.
  add_executable(sycl_${name} ${arg_PLAIN})
  add_sycl_to_target(TARGET sycl_${name} SOURCES ${arg_SOURCES})
  target_include_directories(sycl_${name} PRIVATE "${here}")
  target_compile_options(sycl_${name} PRIVATE -O0)
  set_target_properties(sycl_${name} PROPERTIES CXX_STANDARD 17)
  kernelbind_add_device_test(sycl_${name} COMMAND sycl_${name})

  list(TRANSFORM arg_PLAIN PREPEND "${here}/" OUTPUT_VARIABLE files)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(GET source STEM stem)
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/sycl_${name}.sycl/${stem}")
    list(APPEND files "${stem}.sycl.cpp" "${stem}.kernels.cpp")
  endforeach()
  kernelbind_add_device_test(sycl_${name}_other_compiler PLATFORMS pocl COMMAND
    "${here}/build_and_run.sh" "${KERNELBIND_TEST_OTHER_CXX}" -std=c++20 -Wall -Wextra -Werror
    "-I${here}" "-I${includes}" ${files} "$<TARGET_FILE:kernelbind_sycl>"
    "$<TARGET_FILE:kernelbind_runtime>" "-Wl,-rpath,$<TARGET_FILE_DIR:kernelbind_sycl>")
endfunction()

add_outliner_test(identity PLAIN identity/host_only.cpp SOURCES identity/main.cpp identity/other.cpp)

set(KERNELBIND_CAPTURES_SEED 1 CACHE STRING "Chooses the random kernels of the test sycl_captures")
set(captures "${CMAKE_CURRENT_BINARY_DIR}/captures.cpp")
add_custom_command(OUTPUT "${captures}" DEPENDS random_captures.py VERBATIM
  COMMAND Python3::Interpreter "${here}/random_captures.py" ${KERNELBIND_CAPTURES_SEED} 24 "${captures}")
add_outliner_test(captures SOURCES "${captures}")

set(generator "${KERNELBIND_GENERATOR}")
if(NOT generator)
  set(generator "$<TARGET_FILE:kernelbind>")
endif()
add_test(NAME sycl_command COMMAND Python3::Interpreter -B "${here}/test_command.py" "${generator}"
         "${includes}" "${CMAKE_CXX_COMPILER}" "${KERNELBIND_TEST_OTHER_CXX}")
