add_library(kernelbind_emit STATIC
  binding/binding.cpp binding/exports.cpp binding/host_types.cpp binding/names.cpp
  headers/c_header.cpp headers/cpp_header.cpp headers/macro_guard.cpp headers/type_names.cpp
  headers/variant_keys.cpp
  inspect/formulas.cpp inspect/json.cpp inspect/table.cpp
  tables/bounds.cpp tables/c_source.cpp tables/checks.cpp tables/description.cpp tables/loaded.cpp
  tables/networks.cpp tables/partners.cpp tables/program_options.cpp tables/source_parts.cpp
  tables/types.cpp
  text/literals.cpp text/templates.cpp
  render.cpp)
target_link_libraries(kernelbind_emit PUBLIC kernelbind_ir kernelbind_runtime)

set(templates "${PROJECT_SOURCE_DIR}/templates")
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${templates}" "${templates}/*.in")
list(TRANSFORM names PREPEND "${templates}/./")
kernelbind_embed_files(kernelbind_emit templates.inc ${names})
file(GLOB reserved CONFIGURE_DEPENDS binding/reserved/*.txt)
kernelbind_embed_files(kernelbind_emit reserved_names.inc ${reserved})

if(KERNELBIND_WITH_METACL)
  target_sources(kernelbind_emit PRIVATE metacl/render.cpp metacl/types.cpp)
  set(headers "${PROJECT_BINARY_DIR}/lib/kernelbind/metacl/include")
  kernelbind_embed_files(kernelbind_emit metacl_shim.inc "${headers}/metamorph.h"
    "${headers}/metamorph_opencl.h" "${templates}/metacl/metamorph_shim.c")
  add_dependencies(kernelbind_emit kernelbind_metacl_headers)
endif()

# It runs no slower at -O2 than at -O3, and compiles sooner.
target_compile_options(kernelbind_emit PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
