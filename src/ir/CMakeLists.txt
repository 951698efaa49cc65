add_library(kernelbind_ir STATIC digests.cpp spelling.cpp)
target_link_libraries(kernelbind_ir PUBLIC kernelbind_support)
