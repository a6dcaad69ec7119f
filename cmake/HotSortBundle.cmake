# hotsort_add_bundle(<name> CONFIGS <config>... [TYPES <type>...] [OPS <operation>...]
#                    [ALGORITHMS <algorithm>...] [OUTPUT <file>] [EMBED])
#
# Adds the target <name>, which runs hotsort-gen, and runs it again when a config, a config that
# one extends, or the generator changes. A config is a path, or a shipped name such as nvidia/hopper.
#
# By default it writes <name>.hsb in the current binary folder, or OUTPUT; the target's HOTSORT_FILE
# property holds the path. With EMBED, <name> is a static library instead, which defines
#
#   const unsigned char <name>[];  const size_t <name>_bytes;
#
# Set HOTSORT_GENERATOR to the path of a hotsort-gen to use that one, as a cross build must.

function(hotsort_add_bundle name)
  cmake_parse_arguments(PARSE_ARGV 1 bundle "EMBED" "OUTPUT" "CONFIGS;TYPES;OPS;ALGORITHMS")
  if(bundle_UNPARSED_ARGUMENTS OR NOT bundle_CONFIGS OR (bundle_EMBED AND bundle_OUTPUT))
    message(FATAL_ERROR "hotsort_add_bundle(${name}) takes CONFIGS, and optionally TYPES, OPS, "
                        "ALGORITHMS, and one of OUTPUT and EMBED.")
  endif()

  set(generator HotSort::hotsort-gen)
  if(HOTSORT_GENERATOR)
    set(generator "${HOTSORT_GENERATOR}")
  elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "A cross build must set HOTSORT_GENERATOR to the host's hotsort-gen.")
  endif()

  set(arguments "")
  foreach(config IN LISTS bundle_CONFIGS)
    if(config MATCHES "\\.json$")
      cmake_path(ABSOLUTE_PATH config)
    endif()
    list(APPEND arguments "${config}")
  endforeach()
  foreach(keyword IN ITEMS TYPES OPS ALGORITHMS)
    if(bundle_${keyword})
      string(TOLOWER "${keyword}" flag)
      list(JOIN bundle_${keyword} "," joined)
      list(APPEND arguments "--${flag}=${joined}")
    endif()
  endforeach()

  set(output "${name}.hsb")
  if(bundle_EMBED)
    set(output "${name}.c")
    list(APPEND arguments --emit=c)
  elseif(bundle_OUTPUT)
    set(output "${bundle_OUTPUT}")
  endif()
  cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_path(GET output PARENT_PATH folder)
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.d")

  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${generator}" ${arguments} -o "${output}" "--depfile=${depfile}"
    DEPENDS "${generator}"
    DEPFILE "${depfile}"
    COMMENT "Generating the HotSort bundle ${name}"
    VERBATIM)
  if(bundle_EMBED)
    add_library(${name} STATIC "${output}")
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(NOT "C" IN_LIST languages)
      set_source_files_properties("${output}" PROPERTIES LANGUAGE CXX)
    endif()
  else()
    add_custom_target(${name} ALL DEPENDS "${output}")
  endif()
  set_target_properties(${name} PROPERTIES HOTSORT_FILE "${output}")
endfunction()
