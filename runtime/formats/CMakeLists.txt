kernelbind_add_private_library(kernelbind_formats
  bounds/interval.cpp bounds/table.cpp container.cpp foreign.cpp source_text.cpp)
target_link_libraries(kernelbind_formats PUBLIC kernelbind_runtime_support)
target_compile_options(kernelbind_formats PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)

add_subdirectory(registry)
