target_sources(kernelbind_runtime PRIVATE trace.cpp)
