add_library(kernelbind_frontend STATIC
  access.cpp all_tokens.cpp attributes.cpp branches.cpp compile_database.cpp
  cpp.cpp diagnostics.cpp file_system.cpp kernels.cpp limits.cpp parse.cpp
  pointers.cpp sema.cpp stand_ins.cpp tool.cpp types.cpp watch.cpp)
# Clang's headers compile much sooner at -O1, and a parse spends its time in Clang's libraries. GCC
# reports a null pointer that cannot be one in those headers.
target_compile_options(kernelbind_frontend PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1> -Wno-nonnull)
target_link_libraries(kernelbind_frontend
  PUBLIC kernelbind_ir
  PRIVATE kernelbind_source kernelbind_support kernelbind_clang fmt::fmt)
kernelbind_embed_files(kernelbind_frontend headers.inc
  "${KERNELBIND_CLANG_HEADERS}/opencl-c-base.h"
  headers/channels.h headers/intel.h headers/ti.h headers/xilinx.h headers/xilinx_pipes.h)
