find_package(Threads REQUIRED)

add_library(kernelbind_support STATIC resources.cpp significant_text.cpp temporary_files.cpp)
target_include_directories(kernelbind_support PUBLIC ..)
target_link_libraries(kernelbind_support PRIVATE kernelbind_llvm fmt::fmt Threads::Threads rt)
