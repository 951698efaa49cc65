add_library(kernelbind_emit STATIC
  binding.cpp
  c_header.cpp
  checks.cpp
  columns.cpp
  cpp_header.cpp
  depfile.cpp
  host_types.cpp
  inspect_json.cpp
  inspect_table.cpp
  interface.cpp
  macro_guard.cpp
  module_id.cpp
  names.cpp
  network_tables.cpp
  partners.cpp
  render.cpp
  tables.cpp
  templates.cpp
  text.cpp
  type_tables.cpp
  variant_keys.cpp)
target_link_libraries(kernelbind_emit PUBLIC kernelbind_ir fmt::fmt kernelbind_llvm
  PRIVATE kernelbind_support)

file(GLOB embedded CONFIGURE_DEPENDS templates/*.in reserved/*.txt)
kernelbind_embed_files(kernelbind_emit embedded_files.inc ${embedded})
