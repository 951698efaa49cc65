find_package(fmt REQUIRED)
include("${PROJECT_SOURCE_DIR}/cmake/FindClangLibraries.cmake")
include("${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake")

add_subdirectory(ir)
add_subdirectory(source)
add_subdirectory(frontend)
add_subdirectory(emit)
add_subdirectory(tool)
