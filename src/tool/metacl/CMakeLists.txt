# metaCL is the kernelbind command under another name.
set(home "${PROJECT_BINARY_DIR}/lib/kernelbind/metacl")

target_sources(kernelbind PRIVATE command.cpp)
target_compile_definitions(kernelbind PRIVATE KERNELBIND_WITH_METACL)

add_custom_target(kernelbind_metacl_command ALL
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${home}/bin"
  COMMAND "${CMAKE_COMMAND}" -E create_symlink $<TARGET_FILE:kernelbind> "${home}/bin/metaCL"
  VERBATIM)
add_dependencies(kernelbind_metacl_command kernelbind kernelbind_metacl)

if(KERNELBIND_INSTALL)
  _kernelbind_relative_folder(programs "${CMAKE_INSTALL_FULL_LIBDIR}/kernelbind/metacl/bin" BINDIR)
  file(CREATE_LINK "${programs}/kernelbind" "${CMAKE_CURRENT_BINARY_DIR}/metaCL" SYMBOLIC)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/metaCL"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/kernelbind/metacl/bin")
endif()
