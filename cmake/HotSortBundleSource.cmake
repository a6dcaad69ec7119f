# _hotsort_bundle_source(<bundle> <folder> <name>)
#
# Writes <folder>/<name>.h, and adds the rule that makes <folder>/<name>.c of the bundle's bytes.
# Run as a script, this file writes that source.

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${BUNDLE}" hex HEX)
  if(NOT hex MATCHES "^4853421a")
    message(FATAL_ERROR "${BUNDLE} is not a HotSort bundle.")
  endif()
  string(REPEAT . 64 line)
  string(REGEX REPLACE "(${line})" "\\1\n" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f].)" "0x\\1," bytes "${hex}")
  file(WRITE "${OUTPUT}" "#include \"${HEADER}\"

const unsigned char ${SYMBOL}[] = {
${bytes}
};
const size_t ${SYMBOL}_bytes = sizeof ${SYMBOL};
")
  return()
endif()

function(_hotsort_bundle_source bundle folder name)
  string(REGEX REPLACE "[^A-Za-z0-9]" _ symbol "${name}")
  if(NOT symbol MATCHES "^[A-Za-z]")
    set(symbol "bundle_${symbol}")
  endif()
  file(CONFIGURE OUTPUT "${folder}/${name}.h" @ONLY CONTENT [[
/* A HotSort bundle. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
extern const unsigned char @symbol@[];
extern const size_t @symbol@_bytes;
#ifdef __cplusplus
}
#endif
]])
  add_custom_command(
    OUTPUT "${folder}/${name}.c"
    COMMAND "${CMAKE_COMMAND}" "-DBUNDLE=${bundle}" "-DOUTPUT=${folder}/${name}.c"
            "-DHEADER=${name}.h" "-DSYMBOL=${symbol}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${bundle}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${name}"
    VERBATIM)
endfunction()
