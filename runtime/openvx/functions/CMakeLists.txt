target_sources(kernelbind_openvx PRIVATE table.cpp)
