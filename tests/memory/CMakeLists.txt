kernelbind_add_test(memory ON_DEVICES
  SOURCES buffer_test.cpp c_interface_test.cpp image_test.cpp object_test.cpp ordering_test.cpp
  LIBRARIES kernelbind::runtime)
if(intel-cpu IN_LIST KERNELBIND_TEST_PLATFORMS)
  kernelbind_add_device_test(memory_vendors PLATFORMS all COMMAND test_memory "[contexts]")
endif()

kernelbind_add_test(borrow PLATFORMS pocl SOURCES borrow_test.cpp)
add_opencl_wrappers(test_borrow SOURCES accumulate.cl)
if(WIN32) # Boost.Compute is only headers, of which a copy would be large.
  find_path(boost_headers boost/compute.hpp PATHS /usr/include NO_CACHE REQUIRED)
  file(CREATE_LINK "${boost_headers}/boost" "${CMAKE_CURRENT_BINARY_DIR}/boost" SYMBOLIC)
  target_include_directories(test_borrow SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endif()

# The oldest standard that the headers promise.
set_target_properties(test_memory test_borrow PROPERTIES CXX_STANDARD 17)
