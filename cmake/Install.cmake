# Install rules, the CMake package and pkg-config files. All paths in them are relative, so the
# prefix can be moved.

include(CMakePackageConfigHelpers)

# What this folder and those below it install goes in the package kernelbind-<name>. As a subproject,
# kernelbind leaves that choice to its parent.
function(kernelbind_install_in_package name)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME ${name} PARENT_SCOPE)
  endif()
endfunction()
kernelbind_install_in_package(core)

# Sets <result> to the path of one install folder, such as LIBDIR, from another.
function(_kernelbind_relative_folder result from to)
  file(RELATIVE_PATH path "${from}" "${CMAKE_INSTALL_FULL_${to}}")
  string(REGEX REPLACE "/$" "" path "${path}")
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# Sets <result> to the names that find_package(kernelbind COMPONENTS ...) will find.
function(kernelbind_list_components result)
  set(found "")
  if(TARGET kernelbind)
    set(found generator)
  endif()
  foreach(name runtime runtime_static builtins tasks sycl mpi openvx metacl onednn)
    if(TARGET kernelbind_${name})
      list(APPEND found ${name})
    endif()
  endforeach()
  if(TARGET kernelbind_onnx_reader)
    list(APPEND found onnx)
  endif()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Each target has a file of its own, so that the package can leave out one that cannot be used.
function(_kernelbind_export target)
  get_target_property(name ${target} EXPORT_NAME)
  install(TARGETS ${target} EXPORT ${name}-targets)
  install(EXPORT ${name}-targets NAMESPACE kernelbind::
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/kernelbind")
endfunction()

# kernelbind_install_library(<target> <description> [<pkg-config name that it requires>...])
#
# Its pkg-config file has the library's own name: kernelbind-tasks.pc for libkernelbind-tasks.so.
# The variables more_cflags and more_libs add to its flags.
function(kernelbind_install_library target description)
  if(NOT KERNELBIND_INSTALL)
    return()
  endif()
  get_target_property(name ${target} OUTPUT_NAME)
  get_target_property(type ${target} TYPE)
  set(libs "-l${name}")
  if(type STREQUAL "SHARED_LIBRARY" AND WIN32)
    string(APPEND libs " -lOpenCL")
  elseif(type STREQUAL "SHARED_LIBRARY")
    set(libs "-Wl,-rpath,\${libdir} ${libs} -lOpenCL")
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
    get_target_property(abi ${target} SOVERSION)
    set_property(GLOBAL APPEND PROPERTY "KERNELBIND_LIBRARIES_${CMAKE_INSTALL_DEFAULT_COMPONENT_NAME}"
                 "lib${name} ${abi}")
  endif()
  _kernelbind_export(${target})

  list(JOIN ARGN " " requires)
  foreach(folder BINDIR INCLUDEDIR)
    _kernelbind_relative_folder(${folder} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" ${folder})
  endforeach()
  set(generator kernelbind) # Without one of its own, the package takes that on PATH.
  if(KERNELBIND_BUILD_GENERATOR)
    set(generator "\${pcfiledir}/${BINDIR}/kernelbind")
  endif()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in" "${name}.pc" @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# kernelbind_install_package(<component>...)
function(kernelbind_install_package)
  kernelbind_install_library(kernelbind_runtime "${PROJECT_DESCRIPTION}")
  install(DIRECTORY runtime/include/kernelbind TYPE INCLUDE
          PATTERN "mpi.h*" EXCLUDE PATTERN "openvx.h*" EXCLUDE)
  if(TARGET kernelbind)
    _kernelbind_relative_folder(libraries "${CMAKE_INSTALL_FULL_BINDIR}" LIBDIR)
    set_property(TARGET kernelbind APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${libraries}")
    _kernelbind_export(kernelbind)
  endif()

  set(components ${ARGN})
  if(TARGET kernelbind_mpi)
    get_target_property(mpi_files kernelbind_mpi KERNELBIND_NEEDS)
  endif()
  set(config "${PROJECT_BINARY_DIR}/package/kernelbind-config")
  configure_file(cmake/kernelbind-config.cmake.in "${config}.cmake" @ONLY)
  write_basic_package_version_file("${config}-version.cmake" COMPATIBILITY AnyNewerVersion)
  install(FILES "${config}.cmake" "${config}-version.cmake" cmake/AddOpenCLWrappers.cmake
                cmake/AddSyclToTarget.cmake
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/kernelbind")
  if(WIN32)
    install(FILES cmake/OpenCLForWindows.cmake DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/kernelbind")
  endif()
  install(FILES README.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
endfunction()
