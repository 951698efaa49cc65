# Only programs that generate code link this, and they use the shared LLVM.
add_library(kernelbind_printer STATIC
  lower/array_loops.cpp lower/arrays.cpp
  lower/built_ins.cpp lower/check.cpp lower/inline.cpp lower/memory.cpp
  lower/mixed_pointers.cpp lower/operations.cpp lower/spaces.cpp
  write/addresses.cpp write/arithmetic.cpp write/blocks.cpp write/calls.cpp write/expression.cpp
  write/instructions.cpp write/jumps.cpp write/names.cpp write/objects.cpp write/structure.cpp
  write/text.cpp write/values.cpp
  print.cpp)
target_include_directories(kernelbind_printer PUBLIC ..)
target_include_directories(kernelbind_printer SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(kernelbind_printer PUBLIC LLVM PRIVATE fmt::fmt)
# LLVM's headers compile much sooner at -Og, and the time goes to LLVM's own passes.
target_compile_options(kernelbind_printer PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
set_target_properties(kernelbind_printer PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
