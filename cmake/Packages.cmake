# What `cpack` makes: a tarball of everything, and Debian packages. Those are kernelbind-core, one for
# each layer that needs large libraries, and kernelbind, which only depends on the others.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_VENDOR kernelbind)
set(CPACK_PACKAGE_CONTACT "The kernelbind project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "") # Each description starts with its own.
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake")

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# dpkg-shlibdeps adds the shared libraries. It must find the core's, which are not in a layer's package.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
if(NOT CPACK_DEBIAN_PACKAGE_ARCHITECTURE) # A cross build gives it.
  execute_process(COMMAND dpkg --print-architecture OUTPUT_VARIABLE CPACK_DEBIAN_PACKAGE_ARCHITECTURE
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
set(file_ending "${PROJECT_VERSION}_${CPACK_DEBIAN_PACKAGE_ARCHITECTURE}.deb")
get_cmake_property(parts COMPONENTS)

# _kernelbind_describe_package(<part> <description> [DEPENDS|RECOMMENDS|SUGGESTS <package>...]...)
macro(_kernelbind_describe_package part description)
  string(TOUPPER CPACK_DEBIAN_${part} prefix)
  set(${prefix}_DESCRIPTION "${description}")
  cmake_parse_arguments(arg "" "" "DEPENDS;RECOMMENDS;SUGGESTS" ${ARGN})
  foreach(field DEPENDS RECOMMENDS SUGGESTS)
    list(JOIN arg_${field} ", " ${prefix}_PACKAGE_${field})
  endforeach()
endmacro()

set(same_version "(= ${PROJECT_VERSION})")
set(core "kernelbind-core ${same_version}")
list(TRANSFORM parts REPLACE ".+" "kernelbind-\\0 ${same_version}" OUTPUT_VARIABLE all_parts)
list(TRANSFORM parts PREPEND kernelbind- OUTPUT_VARIABLE suggested)
list(REMOVE_ITEM suggested kernelbind-core)
if(TARGET kernelbind)
  list(APPEND suggested clang-${KERNELBIND_LLVM_VERSION} libclc-${KERNELBIND_LLVM_VERSION})
endif()
set(clang_headers "")
if(TARGET kernelbind_outliner) # It reads Clang's own headers.
  set(clang_headers libclang-common-${KERNELBIND_LLVM_VERSION}-dev)
endif()

_kernelbind_describe_package(core
"Typed C and C++ calls for OpenCL kernels
kernelbind reads OpenCL kernels with Clang and turns each into a typed C and
C++ call. This package has the command, the runtime and its headers, files for
CMake and pkg-config, and the layers that need no other library."
  DEPENDS "ocl-icd-opencl-dev | opencl-dev" opencl-c-headers # The public headers include OpenCL's.
  RECOMMENDS "pocl-opencl-icd | opencl-icd"
  SUGGESTS cmake pkgconf ${suggested})
_kernelbind_describe_package(mpi
"MPI transfers of device memory for kernelbind
This package has the library and headers that send OpenCL buffers between ranks."
  DEPENDS "${core}" RECOMMENDS mpi-default-dev)
_kernelbind_describe_package(onednn
"oneDNN provider for kernelbind's built-in kernels
With this package, convolutions and matrix products on CPUs can run in oneDNN."
  DEPENDS "${core}")
_kernelbind_describe_package(onnx
"Reader of ONNX models for kernelbind
With this package, kernelbind turns an ONNX model into a typed call. Programs
that run such a model do not need it."
  DEPENDS "${core}")
_kernelbind_describe_package(sycl
"SYCL on any OpenCL device, through kernelbind
This package has the SYCL library and headers, and the program that turns SYCL
and C++ for OpenCL into OpenCL C."
  DEPENDS "${core}" ${clang_headers})
_kernelbind_describe_package(meta
"Typed C and C++ calls for OpenCL kernels, with every layer
This package only depends on all the parts of kernelbind."
  DEPENDS ${all_parts})
set(CPACK_DEBIAN_META_PACKAGE_NAME kernelbind)
set(CPACK_DEBIAN_META_FILE_NAME "kernelbind_${file_ending}")
# dpkg forgets a package that has no file of its own.
install(FILES cmake/README.Debian TYPE DOC COMPONENT meta EXCLUDE_FROM_ALL)

foreach(part IN LISTS parts)
  string(TOUPPER CPACK_DEBIAN_${part} prefix)
  # Named kernelbind_core_*.deb and so on, so that `apt install ./kernelbind_*.deb` takes them all.
  set(${prefix}_FILE_NAME "kernelbind_${part}_${file_ending}")
  # In release 0.1, the package kernelbind had all the files.
  set(${prefix}_PACKAGE_BREAKS "kernelbind (<< ${PROJECT_VERSION})")
  set(${prefix}_PACKAGE_REPLACES "${${prefix}_PACKAGE_BREAKS}")

  # For the packages of users' programs. CPack's own list would take plug-ins for faulty libraries.
  get_property(shlibs GLOBAL PROPERTY KERNELBIND_LIBRARIES_${part})
  if(shlibs)
    list(TRANSFORM shlibs APPEND " kernelbind-${part} (>= ${PROJECT_VERSION})\n")
    set(${prefix}_PACKAGE_CONTROL_EXTRA "${PROJECT_BINARY_DIR}/package/${part}/shlibs")
    file(WRITE "${${prefix}_PACKAGE_CONTROL_EXTRA}" ${shlibs})
  endif()
endforeach()

include(CPack)
