set(KERNELBIND_SANITIZED ON)

kernelbind_add_test(sycl_host ON_DEVICES SOURCES classes_test.cpp LIBRARIES kernelbind::sycl)
add_opencl_wrappers(test_sycl_host SOURCES native.cl)
