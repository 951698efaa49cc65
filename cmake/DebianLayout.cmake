# Run by CPack on the files that it is about to pack: moves a few to where Debian has them.

set(share "${CPACK_TEMPORARY_DIRECTORY}/core/usr/share")
if(CPACK_GENERATOR STREQUAL "DEB" AND EXISTS "${share}/zsh")
  file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
  execute_process(COMMAND gzip -9n "${share}/man/man1/kernelbind.1" COMMAND_ERROR_IS_FATAL ANY)
endif()
