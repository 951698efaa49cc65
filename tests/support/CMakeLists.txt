find_package(Catch2 REQUIRED)

if(WIN32)
  if(NOT Catch2_VERSION VERSION_LESS 3)
    message(FATAL_ERROR "kernelbind: the tests for Windows need Catch2 2, which is only headers")
  endif()
  get_target_property(headers Catch2::Catch2 INTERFACE_INCLUDE_DIRECTORIES)
  _kernelbind_copy_headers(headers "${headers}" catch2)
  set_property(TARGET Catch2::Catch2 PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${headers}")
endif()

add_library(kernelbind_test_system STATIC system_$<IF:$<BOOL:${WIN32}>,windows,posix>.cpp)
target_include_directories(kernelbind_test_system PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_compile_options(kernelbind_test_system PRIVATE -O0)
target_link_libraries(kernelbind_test_system PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(kernelbind_test_system PROPERTIES UNITY_BUILD OFF)

add_library(kernelbind_test_support INTERFACE)
target_include_directories(kernelbind_test_support INTERFACE "${PROJECT_SOURCE_DIR}/tests")
# Test code is large and runs once, so optimising it costs more time than it saves.
target_compile_options(kernelbind_test_support INTERFACE -O0)
if(Catch2_VERSION VERSION_LESS 3)
  add_library(kernelbind_catch2_main STATIC catch2_main.cpp)
  target_compile_options(kernelbind_catch2_main PRIVATE -O0 -g0 -fno-sanitize=all)
  target_link_libraries(kernelbind_catch2_main PUBLIC Catch2::Catch2)
  target_link_libraries(kernelbind_test_support INTERFACE kernelbind_catch2_main)
else()
  target_link_libraries(kernelbind_test_support INTERFACE Catch2::Catch2WithMain)
endif()

set(KERNELBIND_TEST_PLATFORMS pocl oclgrind intel-cpu intel-fpga CACHE STRING
    "The platforms that device tests run on; see tests/support/on-platform")
set(KERNELBIND_TEST_DIR "${PROJECT_BINARY_DIR}/test-runs" CACHE PATH
    "Where device tests keep their files and the drivers' caches")
configure_file(on-platform "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/on-platform" COPYONLY)

# What the sanitizer presets build. Its tests have the label "runtime".
add_custom_target(runtime_tests)

function(_kernelbind_register_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LABELS)
  if(KERNELBIND_SANITIZED OR
     CMAKE_CURRENT_SOURCE_DIR MATCHES "/tests/(runtime|memory|cache|trace|faults|tasks)$")
    list(APPEND arg_LABELS runtime)
    get_directory_property(targets BUILDSYSTEM_TARGETS)
    if(targets)
      add_dependencies(runtime_tests ${targets})
    endif()
  endif()
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT 600)
endfunction()

# kernelbind_add_device_test(<name> [PLATFORMS ...] COMMAND <program or target> ...)
#
# Adds the test <name>.<platform> for each platform. The default is KERNELBIND_TEST_PLATFORMS.
function(kernelbind_add_device_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PLATFORMS;COMMAND")
  if(NOT arg_PLATFORMS)
    set(arg_PLATFORMS ${KERNELBIND_TEST_PLATFORMS})
  endif()
  list(POP_FRONT arg_COMMAND program)
  if(TARGET ${program})
    set(program ${CMAKE_CROSSCOMPILING_EMULATOR} "$<TARGET_FILE:${program}>")
  endif()
  foreach(platform IN LISTS arg_PLATFORMS)
    add_test(NAME ${name}.${platform}
             COMMAND "${PROJECT_BINARY_DIR}/bin/on-platform" ${platform} ${program} ${arg_COMMAND})
    set_tests_properties(${name}.${platform} PROPERTIES
      SKIP_RETURN_CODE 77
      ENVIRONMENT "KERNELBIND_TEST_DIR=${KERNELBIND_TEST_DIR}")
    _kernelbind_register_test(${name}.${platform} LABELS device ${platform})
  endforeach()
endfunction()

# kernelbind_add_test(<name> [ON_DEVICES | PLATFORMS ...] SOURCES ... [LIBRARIES ...])
#
# Builds the Catch2 program test_<name>. With ON_DEVICES it runs once on each OpenCL platform, and
# with PLATFORMS on those named.
function(kernelbind_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ON_DEVICES "" "PLATFORMS;SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE kernelbind_test_support ${arg_LIBRARIES})
  if(arg_ON_DEVICES OR arg_PLATFORMS)
    kernelbind_add_device_test(${name} PLATFORMS ${arg_PLATFORMS} COMMAND test_${name})
  else()
    add_test(NAME ${name} COMMAND test_${name})
    _kernelbind_register_test(${name})
  endif()
  if(arg_ON_DEVICES)
    set_property(GLOBAL APPEND PROPERTY KERNELBIND_DEVICE_PROGRAMS test_${name})
  endif()
endfunction()

function(_kernelbind_write_device_test_runner)
  get_property(programs GLOBAL PROPERTY KERNELBIND_DEVICE_PROGRAMS)
  list(JOIN programs " " programs)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run-device-tests.in"
                 "${PROJECT_BINARY_DIR}/bin/run-device-tests" @ONLY)
endfunction()
cmake_language(DEFER DIRECTORY "${PROJECT_SOURCE_DIR}" CALL _kernelbind_write_device_test_runner)

# kernelbind_build_on_platform(<platform> <test>...)
#
# Lets the calling folder's add_opencl_wrappers compile for a platform's devices, and sets
# platform_is_installed. Without the platform, it adds the tests as ones that say they are skipped.
function(kernelbind_build_on_platform platform)
  set(launcher "${PROJECT_BINARY_DIR}/bin/on-platform" ${platform})
  execute_process(COMMAND ${launcher} true RESULT_VARIABLE status ERROR_QUIET)
  if(status EQUAL 0)
    set(KERNELBIND_GENERATOR_LAUNCHER ${launcher} PARENT_SCOPE)
    set(platform_is_installed ON PARENT_SCOPE)
    return()
  endif()
  set(platform_is_installed OFF PARENT_SCOPE)
  foreach(test IN LISTS ARGN)
    kernelbind_add_device_test(${test} PLATFORMS ${platform} COMMAND sh -c
      "echo 'The platform was installed after CMake ran: configure again.' && false")
  endforeach()
endfunction()
