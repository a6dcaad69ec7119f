# A script that joins the runtime under ROOT into hotsort.h and hotsort.cpp in FOLDER. So the private
# names of the runtime's files must differ.
cmake_minimum_required(VERSION 3.22)

# Appends a file to hotsort.cpp, once, after the headers that it includes.
function(append path)
  get_property(done GLOBAL PROPERTY done)
  if(path IN_LIST done)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY done "${path}")
  file(READ "${ROOT}/${path}" text)
  string(REGEX MATCHALL "#include \"runtime/[^\"]+" includes "${text}")
  foreach(include IN LISTS includes)
    string(REPLACE "#include \"" "" header "${include}")
    append("${header}")
  endforeach()
  string(REGEX REPLACE "#(pragma once|include \"runtime/[^\"]+\"|include <hotsort/hotsort.h>)\n+" ""
    text "${text}")
  file(APPEND "${FOLDER}/hotsort.cpp" "\n// ---- ${path} ----\n\n${text}")
endfunction()

file(READ "${ROOT}/runtime/include/hotsort/hotsort.h" c_header)
file(READ "${ROOT}/runtime/include/hotsort/hotsort.hpp" cpp_header)
string(REGEX REPLACE "#include <hotsort/hotsort.h>\n+" "" cpp_header "${cpp_header}")
# An app may include a C header within extern "C".
file(WRITE "${FOLDER}/hotsort.h"
  "${c_header}\n#ifdef __cplusplus\nextern \"C++\" {\n${cpp_header}}\n#endif\n")

file(WRITE "${FOLDER}/hotsort.cpp" "// HotSort ${VERSION}'s runtime in one file, under the Apache License 2.0. Compile it as C++20.
#ifndef VK_NO_PROTOTYPES
#define VK_NO_PROTOTYPES
#endif
#ifdef __GNUC__
#pragma GCC diagnostic ignored \"-Wmissing-field-initializers\"
#endif
#include \"hotsort.h\"
")
file(GLOB_RECURSE sources RELATIVE "${ROOT}" "${ROOT}/runtime/*.cpp")
foreach(source IN LISTS sources)
  append("${source}")
endforeach()
