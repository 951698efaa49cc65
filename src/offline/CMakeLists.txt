add_library(kernelbind_offline STATIC
  plan/device_options.cpp plan/execute.cpp plan/inputs.cpp plan/plan.cpp
  targets/clang.cpp targets/device.cpp targets/fpga.cpp targets/targets.cpp
  attach.cpp checks.cpp compile.cpp join.cpp)
target_link_libraries(kernelbind_offline PUBLIC kernelbind_emit kernelbind_formats
  PRIVATE kernelbind_frontend)
# It spends its time waiting for other tools, and compiles much sooner at -O1.
target_compile_options(kernelbind_offline PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-O1>")
kernelbind_embed_files(kernelbind_offline ptx_support.inc targets/ptx_support.cl)
