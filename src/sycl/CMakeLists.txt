# The generator's side of `kernelbind sycl`. It is always built, and says so if the outliner is not.
add_library(kernelbind_sycl_generator STATIC render.cpp run_outliner.cpp)
target_link_libraries(kernelbind_sycl_generator PUBLIC kernelbind_emit kernelbind_support)

file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH includes "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}/kernelbind-sycl")
target_compile_definitions(kernelbind_sycl_generator PRIVATE KERNELBIND_VERSION="${PROJECT_VERSION}"
  KERNELBIND_LIBRARIES_FROM_PROGRAM="${libraries}" KERNELBIND_INCLUDES_FROM_PROGRAM="${includes}")
target_compile_options(kernelbind_sycl_generator PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
