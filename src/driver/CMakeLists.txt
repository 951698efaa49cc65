add_library(kernelbind_driver STATIC
  binaries.cpp checked.cpp compile.cpp depfile.cpp generate.cpp outputs.cpp read_programs.cpp
  plans.cpp printed.cpp single_source.cpp)
target_link_libraries(kernelbind_driver PUBLIC
  kernelbind_emit kernelbind_frontend kernelbind_instrument kernelbind_offline kernelbind_registry
  PRIVATE kernelbind_sycl_generator)

if(TARGET kernelbind_onnx)
  target_sources(kernelbind_driver PRIVATE networks.cpp)
  target_link_libraries(kernelbind_driver PRIVATE kernelbind_onnx)
else()
  target_sources(kernelbind_driver PRIVATE networks_absent.cpp)
endif()
if(KERNELBIND_WITH_METACL)
  target_sources(kernelbind_driver PRIVATE metacl.cpp)
endif()

# It only calls the other stages, and compiles much sooner at -O1.
target_compile_options(kernelbind_driver PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
