add_library(kernelbind_ir STATIC spelling.cpp workarounds.cpp)
target_include_directories(kernelbind_ir PUBLIC "${PROJECT_SOURCE_DIR}/src")
