target_sources(kernelbind_runtime PRIVATE cache.cpp digest.cpp entry.cpp folder.cpp)
