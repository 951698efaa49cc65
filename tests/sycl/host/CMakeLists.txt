set(KERNELBIND_SANITIZED ON)

kernelbind_add_test(sycl_host ON_DEVICES SOURCES classes_test.cpp commands_test.cpp counting.cpp
  LIBRARIES kernelbind::sycl ${CMAKE_DL_LIBS})
add_opencl_wrappers(test_sycl_host SOURCES native.cl)
add_sycl_to_target(TARGET test_sycl_host SOURCES commands_test.cpp)
set_target_properties(test_sycl_host PROPERTIES ENABLE_EXPORTS ON)

add_executable(sycl_endings endings.cpp)
target_compile_options(sycl_endings PRIVATE -O0)
add_sycl_to_target(TARGET sycl_endings CHECKED)
add_dependencies(test_sycl_host sycl_endings)
