# Fails if LIBRARY exports a name that does not start with kb_.
execute_process(COMMAND "${NM}" --dynamic --defined-only "${LIBRARY}"
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "[0-9a-f]+ . kb_[^\n]*\n" "" others "${symbols}")
if(NOT symbols MATCHES " kb_enqueue\n" OR NOT others STREQUAL "")
  message(FATAL_ERROR "${LIBRARY} should export kb_* alone, but has:\n${others}")
endif()
