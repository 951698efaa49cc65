# What `cpack` makes: a .deb and a tarball.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_VENDOR kernelbind)
set(CPACK_PACKAGE_CONTACT "The kernelbind project")
set(CPACK_PACKAGE_DESCRIPTION
"kernelbind reads OpenCL kernels with Clang and turns each into a typed C and
C++ call. This package has the command, the runtime and its headers, and files
for CMake and pkg-config.")
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps adds the shared libraries. The public headers include OpenCL's.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-opencl-dev | opencl-dev, opencl-c-headers")
if(TARGET kernelbind_outliner) # It reads Clang's own headers.
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-common-${KERNELBIND_LLVM_VERSION}-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(suggested cmake pkgconf)
if(TARGET kernelbind)
  list(APPEND suggested clang-${KERNELBIND_LLVM_VERSION} libclc-${KERNELBIND_LLVM_VERSION})
endif()
if(TARGET kernelbind_mpi)
  list(APPEND suggested mpi-default-dev)
endif()
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake")

# For the packages of users' programs. CPack's own list would take plug-ins for faulty libraries.
get_property(shlibs GLOBAL PROPERTY KERNELBIND_LIBRARIES)
list(TRANSFORM shlibs APPEND " kernelbind (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_BINARY_DIR}/package/shlibs")
file(WRITE "${CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA}" ${shlibs})
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
