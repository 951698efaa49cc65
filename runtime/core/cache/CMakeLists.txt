target_sources(kernelbind_runtime PRIVATE cache.cpp folder.cpp)
