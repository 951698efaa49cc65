add_library(kernelbind_source STATIC
  advice.cpp decode.cpp dialects.cpp doc_comment.cpp files.cpp flags.cpp flatten.cpp
  hidden_kernels.cpp messages.cpp outline.cpp words.cpp)
target_include_directories(kernelbind_source PUBLIC ..)
target_link_libraries(kernelbind_source PRIVATE kernelbind_llvm fmt::fmt)
