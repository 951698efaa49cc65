# Install rules, the CMake package and pkg-config files. All paths in them are relative, so the
# prefix can be moved.

include(CMakePackageConfigHelpers)

# Sets <result> to the path of one install folder, such as LIBDIR, from another.
function(_kernelbind_relative_folder result from to)
  file(RELATIVE_PATH path "${from}" "${CMAKE_INSTALL_FULL_${to}}")
  string(REGEX REPLACE "/$" "" path "${path}")
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# kernelbind_install_library(<target> <description> [<pkg-config name that it requires>...])
#
# Its pkg-config file has the library's own name: kernelbind-tasks.pc for libkernelbind-tasks.so.
# The variables more_cflags and more_libs add to its flags.
function(kernelbind_install_library target description)
  if(NOT KERNELBIND_INSTALL)
    return()
  endif()
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  install(TARGETS ${target} EXPORT kernelbind-targets)

  get_target_property(name ${target} OUTPUT_NAME)
  list(JOIN ARGN " " requires)
  foreach(folder BINDIR INCLUDEDIR)
    _kernelbind_relative_folder(${folder} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" ${folder})
  endforeach()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in" "${name}.pc" @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

function(kernelbind_install_package)
  if(NOT KERNELBIND_INSTALL)
    return()
  endif()
  kernelbind_install_library(kernelbind_runtime "${PROJECT_DESCRIPTION}")
  install(DIRECTORY runtime/include/kernelbind TYPE INCLUDE)
  if(TARGET kernelbind)
    _kernelbind_relative_folder(libraries "${CMAKE_INSTALL_FULL_BINDIR}" LIBDIR)
    set_property(TARGET kernelbind APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${libraries}")
    install(TARGETS kernelbind EXPORT kernelbind-targets)
  endif()

  set(package "${CMAKE_INSTALL_LIBDIR}/cmake/kernelbind")
  set(version_file "${PROJECT_BINARY_DIR}/package/kernelbind-config-version.cmake")
  write_basic_package_version_file("${version_file}" COMPATIBILITY AnyNewerVersion)
  install(EXPORT kernelbind-targets NAMESPACE kernelbind:: DESTINATION "${package}")
  install(FILES cmake/kernelbind-config.cmake cmake/AddOpenCLWrappers.cmake "${version_file}"
          DESTINATION "${package}")
endfunction()
