find_package(Threads REQUIRED)

# These include Clang's headers. They compile much sooner at -O1, and a parse spends its time in
# Clang's libraries. GCC reports a null pointer that cannot be one in those headers.
set(clang_sources access.cpp attributes.cpp cpp.cpp diagnostics.cpp kernels.cpp limits.cpp
                  sema.cpp tool.cpp types.cpp watch.cpp)
set_source_files_properties(${clang_sources} PROPERTIES
  COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O1>;-Wno-nonnull")

add_library(kernelbind_frontend STATIC ${clang_sources} file_system.cpp parse.cpp stand_ins.cpp)
target_link_libraries(kernelbind_frontend
  PUBLIC kernelbind_ir
  PRIVATE kernelbind_source kernelbind_clang fmt::fmt Threads::Threads)
kernelbind_embed_files(kernelbind_frontend headers.inc
  "${KERNELBIND_CLANG_HEADERS}/opencl-c-base.h"
  headers/channels.h headers/intel.h headers/ti.h headers/xilinx.h headers/xilinx_pipes.h)
