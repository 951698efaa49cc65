kernelbind_add_test(openvx ON_DEVICES SOURCES data.cpp graphs.cpp in_c.c interop.cpp mistakes.cpp
                    handles.cpp LIBRARIES kernelbind::openvx openvx_old_module)
add_library(openvx_old_module STATIC ../promises/golden/0.1/generated/world.kb.c)
target_link_libraries(openvx_old_module PUBLIC kernelbind::openvx)
target_compile_options(test_openvx PRIVATE -O0)
add_opencl_wrappers(test_openvx SOURCES pixels.cl)
if(TARGET kernelbind_onnx_reader)
  add_opencl_wrappers(test_openvx SOURCES ../promises/golden/0.1/programs/ramp.onnx
                      DIMENSIONS batch=1)
  target_compile_definitions(test_openvx PRIVATE WITH_ONNX)
endif()
add_subdirectory(functions)
