# The runtime exports only its C interface, so the code for the binaries' format is built twice.
set(core "${PROJECT_SOURCE_DIR}/runtime/core")
add_library(kernelbind_offline STATIC
  attach.cpp
  clang_plans.cpp
  compile.cpp
  driver.cpp
  execute.cpp
  files.cpp
  fpga_plans.cpp
  inputs.cpp
  leaks.cpp
  plan.cpp
  process.cpp
  target.cpp
  target_macros.cpp
  "${core}/binary/container.cpp"
  "${core}/binary/foreign.cpp"
  "${core}/cache/digest.cpp")
target_include_directories(kernelbind_offline PUBLIC "${PROJECT_SOURCE_DIR}/runtime")
target_link_libraries(kernelbind_offline PUBLIC kernelbind_emit
  PRIVATE kernelbind_frontend kernelbind_runtime kernelbind_support)
# It spends its time waiting for other tools, and compiles much sooner at -O1.
target_compile_options(kernelbind_offline PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-O1>")
kernelbind_embed_files(kernelbind_offline ptx_support.inc ptx_support.cl)
