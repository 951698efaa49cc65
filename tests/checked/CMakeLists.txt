kernelbind_add_test(checked ON_DEVICES SOURCES accesses_test.cpp reports_test.cpp)
add_opencl_wrappers(test_checked SOURCES accesses.cl jobs.cl CHECKED "$<BOOL:1>")
if(TARGET kernelbind::tasks)
  target_link_libraries(test_checked PRIVATE kernelbind::tasks)
  target_compile_definitions(test_checked PRIVATE WITH_TASKS)
endif()

add_executable(checked_exit exit.cpp)
add_opencl_wrappers(checked_exit SOURCES jobs.cl CHECKED)
kernelbind_add_device_test(checked_exit COMMAND sh -c
  "\"$0\" 2>&1 | grep -c 'no wait has reported that kernel .put. .*element [89] of' | grep -x 2"
  $<TARGET_FILE:checked_exit>)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME checked_generation COMMAND Python3::Interpreter -B
  "${CMAKE_CURRENT_SOURCE_DIR}/test_generation.py" $<TARGET_FILE:kernelbind>)
