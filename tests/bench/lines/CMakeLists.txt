kernelbind_add_benchmark(lines COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/count.py")
