# The stages that work on text alone. Of Clang they use only the lexer.
add_library(kernelbind_frontend_text STATIC
  input/doc_comment.cpp input/files.cpp input/flags.cpp input/lexer.cpp input/outline.cpp
  input/late_macros.cpp flatten/flatten.cpp advice/advice.cpp advice/hidden_kernels.cpp
  dialects/adapter.cpp dialects/rewrite.cpp dialects/table.cpp dialects/vendors.cpp)
target_link_libraries(kernelbind_frontend_text
  PUBLIC kernelbind_ir kernelbind_support PRIVATE kernelbind_clang fmt::fmt)
target_compile_options(kernelbind_frontend_text PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
file(GLOB headers CONFIGURE_DEPENDS dialects/headers/*.h)
kernelbind_embed_files(kernelbind_frontend_text headers.inc
  "${KERNELBIND_CLANG_HEADERS}/opencl-c-base.h" ${headers})

add_library(kernelbind_frontend STATIC
  parser/assembly.cpp parser/declarations.cpp parser/diagnostics.cpp parser/limits.cpp
  parser/sema.cpp parser/tool.cpp parser/trace_recorder.cpp
  import/exports.cpp import/kernels.cpp import/name_graph.cpp import/parameters.cpp
  import/types.cpp import/widths.cpp
  access/access.cpp access/all_tokens.cpp access/branches.cpp access/facts.cpp
  access/flow_graph.cpp access/flow_statements.cpp
  access/pointers.cpp
  bounds/bounds.cpp bounds/built_ins.cpp bounds/calls.cpp bounds/expressions.cpp
  bounds/influences.cpp bounds/iterations.cpp bounds/layouts.cpp bounds/loops.cpp
  bounds/operators.cpp bounds/statements.cpp bounds/survey.cpp bounds/terms.cpp
  bounds/variables.cpp bounds/variation.cpp
  compile_database.cpp parse.cpp)
# Clang's headers compile much sooner at -O1, and a parse spends its time in Clang's libraries. GCC
# reports a null pointer that cannot be one in those headers, and AST_MATCHER leaves parameters unused.
target_compile_options(kernelbind_frontend PRIVATE
  $<$<NOT:$<CONFIG:Debug>>:-O1> -Wno-nonnull -Wno-unused-parameter)
target_link_libraries(kernelbind_frontend
  PUBLIC kernelbind_frontend_text PRIVATE kernelbind_clang fmt::fmt)

# --checked. As a library of its own, it compiles beside the rest.
add_library(kernelbind_instrument STATIC
  instrument/accesses.cpp instrument/built_ins.cpp instrument/edits.cpp instrument/functions.cpp
  instrument/instrument.cpp instrument/origins.cpp instrument/placer.cpp instrument/rewrite.cpp
  instrument/source.cpp)
kernelbind_embed_files(kernelbind_instrument checks.inc instrument/checks.cl)
target_compile_options(kernelbind_instrument PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og> -Wno-nonnull)
target_link_libraries(kernelbind_instrument
  PUBLIC kernelbind_frontend PRIVATE kernelbind_clang fmt::fmt)
# It holds checks.cl, and by itself compiles in seconds.
set_source_files_properties(instrument/rewrite.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
