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
  target_macros.cpp)
target_link_libraries(kernelbind_offline PUBLIC kernelbind_emit kernelbind_formats
  PRIVATE kernelbind_frontend kernelbind_os kernelbind_runtime kernelbind_support)
# It spends its time waiting for other tools, and compiles much sooner at -O1.
target_compile_options(kernelbind_offline PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-O1>")
kernelbind_embed_files(kernelbind_offline ptx_support.inc ptx_support.cl)
