add_library(kernelbind_support STATIC decode.cpp messages.cpp
  files.cpp printable.cpp significant_text.cpp temporary_files.cpp)
target_include_directories(kernelbind_support PUBLIC ..)
target_link_libraries(kernelbind_support
  PUBLIC kernelbind_formats kernelbind_os_generator kernelbind_llvm fmt::fmt)
