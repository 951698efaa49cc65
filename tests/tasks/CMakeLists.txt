kernelbind_add_test(tasks ON_DEVICES
  SOURCES agreement_test.cpp extent_test.cpp failure_test.cpp faults.cpp graph_test.cpp
          options_test.cpp overrun_test.cpp placement_test.cpp random_test.cpp tuner_test.cpp
          "${PROJECT_SOURCE_DIR}/runtime/tasks/graph/extent.cpp"
  LIBRARIES kernelbind::tasks ${CMAKE_DL_LIBS})
target_include_directories(test_tasks PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
add_opencl_wrappers(test_tasks SOURCES jobs.cl broken.cl tuned.cl typed.cl)
add_opencl_wrappers(test_tasks SOURCES other.cl DEFINES SPOIL=)
add_opencl_wrappers(test_tasks SOURCES twins.cl VARIANTS i32:T=int u32:T=uint)
add_opencl_wrappers(test_tasks SOURCES joined.cl OPTIONS --dialect intel)
target_sources(test_tasks PRIVATE fork_test.cpp)
if(TARGET kernelbind::builtins)
  target_sources(test_tasks PRIVATE builtins_test.cpp)
  add_opencl_wrappers(test_tasks MODULE nn BUILTINS pocl.sgemm.local.f32 pocl.arith.add.f32
                      pocl.copy.i8 pocl.io.stream.out.i8)
endif()
# faults.cpp stands between the libraries and the loader.
set_target_properties(test_tasks PROPERTIES ENABLE_EXPORTS ON)

if("intel-cpu" IN_LIST KERNELBIND_TEST_PLATFORMS)
  kernelbind_add_device_test(tasks PLATFORMS all COMMAND test_tasks "[vendors]")
endif()

# What must and must not compile, in the oldest standard that the headers allow.
add_library(tasks_type_checks OBJECT type_checks.cpp)
set_target_properties(tasks_type_checks PROPERTIES CXX_STANDARD 17)
target_link_libraries(tasks_type_checks PRIVATE kernelbind::tasks)
add_opencl_wrappers(tasks_type_checks SOURCES jobs.cl)
