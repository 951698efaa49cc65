# The man page and the shells' completions, which the command prints from its table of options.

if(CMAKE_SCRIPT_MODE_FILE)
  execute_process(COMMAND "${PROGRAM}" ${OPTION} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE "${OUTPUT}" "${text}")
  return()
endif()

set(program "$<TARGET_FILE:kernelbind>")
if(CMAKE_CROSSCOMPILING)
  if(NOT KERNELBIND_GENERATOR)
    message(STATUS "kernelbind: a cross build has no man page without KERNELBIND_GENERATOR")
    return()
  endif()
  set(program "${KERNELBIND_GENERATOR}")
endif()

function(_kernelbind_add_printed_file option folder name)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/manual/${name}")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=${program}" "-DOPTION=${option}" "-DOUTPUT=${output}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${program}"
    VERBATIM)
  target_sources(kernelbind_manual PRIVATE "${output}")
  install(FILES "${output}" DESTINATION "${folder}")
endfunction()

if(KERNELBIND_INSTALL)
  add_custom_target(kernelbind_manual ALL)
  set(data "${CMAKE_INSTALL_DATADIR}")
  _kernelbind_add_printed_file(--man-page "${CMAKE_INSTALL_MANDIR}/man1" kernelbind.1)
  _kernelbind_add_printed_file(--completion=bash "${data}/bash-completion/completions" kernelbind)
  _kernelbind_add_printed_file(--completion=zsh "${data}/zsh/site-functions" _kernelbind)
  _kernelbind_add_printed_file(--completion=fish "${data}/fish/vendor_completions.d" kernelbind.fish)
endif()
