add_library(kernelbind_openvx_entries STATIC)
set_target_properties(kernelbind_openvx_entries PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_opencl_wrappers(kernelbind_openvx_entries MODULE vision
                    BUILTINS "khronos.openvx.*" "kernelbind.image.*")

target_sources(kernelbind_openvx PRIVATE api.cpp checks.cpp color.cpp filters.cpp geometry.cpp
               lowering.cpp pointwise.cpp statistics.cpp table.cpp tensors.cpp)
target_link_libraries(kernelbind_openvx PRIVATE $<BUILD_INTERFACE:kernelbind_openvx_entries>)
