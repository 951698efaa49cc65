find_package(Catch2 REQUIRED)

add_library(kernelbind_test_support INTERFACE)
target_include_directories(kernelbind_test_support INTERFACE "${PROJECT_SOURCE_DIR}/tests")
# Test code is large and runs once, so optimising it costs more time than it saves.
target_compile_options(kernelbind_test_support INTERFACE -O0)
if(Catch2_VERSION VERSION_LESS 3)
  add_library(kernelbind_catch2_main STATIC catch2_main.cpp)
  target_compile_options(kernelbind_catch2_main PRIVATE -O0)
  target_link_libraries(kernelbind_catch2_main PUBLIC Catch2::Catch2)
  target_link_libraries(kernelbind_test_support INTERFACE kernelbind_catch2_main)
else()
  target_link_libraries(kernelbind_test_support INTERFACE Catch2::Catch2WithMain)
endif()

# kernelbind_add_test(<name> [ON_DEVICES] SOURCES ... [LIBRARIES ...])
#
# Builds the Catch2 program test_<name>. With ON_DEVICES it runs once on each OpenCL platform.
function(kernelbind_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ON_DEVICES "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE kernelbind_test_support ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()
