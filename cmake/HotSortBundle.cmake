# hotsort_add_bundle(<name> [CONFIGS <config>...] [TYPES <type>...] [OPS <operation>...]
#                    [ALGORITHMS <algorithm>...] [ADDRESSING <way>...] [OUTPUT <file>] [EMBED]
#                    [GLSL_HEADER <file> [HEADER_ROWS <n>] [HEADER_SUBGROUPS <n>]])
# hotsort_add_bundle(<name> FROM <file> EMBED)
#
# The first adds the target <name>, which runs hotsort-gen, and runs it again when a config, a config
# that one extends, or the generator changes. A config is a path, a shipped name such as nvidia/hopper,
# or `all`. The default is `all`, or HOTSORT_DEFAULT_CONFIGS if you set that for a quicker build.
# The second embeds a bundle that exists, such as a ready one of HOTSORT_BUNDLE_DIR, with no generator.
#
# By default it writes <name>.hsb in the current binary folder, or OUTPUT; the target's HOTSORT_FILE
# property holds the path. With EMBED, <name> is a static library instead, whose header <name>.h declares
#
#   const unsigned char <name>[];  const size_t <name>_bytes;
#
# for C and C++. There <name> has `_` for any character that C does not allow, and `bundle_` in
# front unless it begins with a letter.
#
# GLSL_HEADER also writes the header for your own shaders, for the first config and the first type.
# The target's HOTSORT_GLSL_HEADER property holds its path.
#
# It runs HotSort::hotsort-gen, which is the program at HOTSORT_GENERATOR if that is set before
# HotSort is found or added. A cross build must set it.

# Whatever policies the app has.
cmake_policy(VERSION 3.22)

include("${CMAKE_CURRENT_LIST_DIR}/HotSortBundleSource.cmake")

set(HOTSORT_GENERATOR "" CACHE FILEPATH "A hotsort-gen that runs on the build machine")
if(HOTSORT_GENERATOR AND NOT TARGET HotSort::hotsort-gen)
  if(NOT EXISTS "${HOTSORT_GENERATOR}" OR IS_DIRECTORY "${HOTSORT_GENERATOR}")
    message(FATAL_ERROR "HOTSORT_GENERATOR is not the path of a program: ${HOTSORT_GENERATOR}")
  endif()
  add_executable(HotSort::hotsort-gen IMPORTED GLOBAL)
  set_target_properties(HotSort::hotsort-gen PROPERTIES IMPORTED_LOCATION "${HOTSORT_GENERATOR}")
endif()

# _hotsort_generate(<output> <depfile> <configs> <flag>...)
function(_hotsort_generate output depfile configs)
  set(arguments "")
  set(tracking "")
  foreach(config IN LISTS configs)
    cmake_path(ABSOLUTE_PATH config OUTPUT_VARIABLE path)
    if(config MATCHES "\\.json$" OR (EXISTS "${path}" AND NOT IS_DIRECTORY "${path}"))
      set(config "${path}")
      # Shipped configs are inside the generator. With only those the depfile is empty, which Ninja
      # takes as a reason to run the command in every build.
      set(tracking DEPFILE "${depfile}")
    endif()
    list(APPEND arguments "${config}")
  endforeach()
  cmake_path(GET output PARENT_PATH folder)
  cmake_path(GET output FILENAME file)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND HotSort::hotsort-gen ${arguments} ${ARGN} -o "${output}" "--depfile=${depfile}"
    DEPENDS HotSort::hotsort-gen
    ${tracking}
    COMMENT "Generating ${file} with HotSort"
    VERBATIM)
endfunction()

# _hotsort_add_embedded(<name> <bundle> <further source>...)
function(_hotsort_add_embedded name bundle)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}-source")
  _hotsort_bundle_source("${bundle}" "${folder}" ${name})
  set(source "${folder}/${name}.c")
  add_library(${name} STATIC "${source}" ${ARGN})
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  # Hidden, so that bundles of one name in two shared libraries stay apart.
  set_target_properties(${name} PROPERTIES HOTSORT_FILE "${source}"
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  # Not ENABLED_LANGUAGES, which has C if only HotSort's own folder does.
  if(NOT CMAKE_C_COMPILER_LOADED)
    set_source_files_properties("${source}" PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

function(hotsort_add_bundle name)
  cmake_parse_arguments(PARSE_ARGV 1 bundle "EMBED"
    "FROM;OUTPUT;GLSL_HEADER;HEADER_ROWS;HEADER_SUBGROUPS" "CONFIGS;TYPES;OPS;ALGORITHMS;ADDRESSING")
  if(bundle_UNPARSED_ARGUMENTS OR (bundle_EMBED AND bundle_OUTPUT))
    message(FATAL_ERROR "hotsort_add_bundle(${name}) takes CONFIGS, TYPES, OPS, ALGORITHMS, "
                        "ADDRESSING, GLSL_HEADER, and one of OUTPUT and EMBED.")
  endif()
  if(bundle_KEYWORDS_MISSING_VALUES)
    list(JOIN bundle_KEYWORDS_MISSING_VALUES " and " keywords)
    message(FATAL_ERROR "hotsort_add_bundle(${name}) has no value after ${keywords}.")
  endif()
  if((DEFINED bundle_HEADER_ROWS OR DEFINED bundle_HEADER_SUBGROUPS) AND NOT bundle_GLSL_HEADER)
    message(FATAL_ERROR "hotsort_add_bundle(${name}): HEADER_ROWS and HEADER_SUBGROUPS go with "
                        "GLSL_HEADER.")
  endif()

  if(bundle_FROM)
    if(NOT bundle_EMBED OR NOT ARGC EQUAL 4)
      message(FATAL_ERROR "hotsort_add_bundle(${name}): FROM goes with EMBED, and nothing else.")
    endif()
    cmake_path(ABSOLUTE_PATH bundle_FROM)
    _hotsort_add_embedded(${name} "${bundle_FROM}")
    return()
  endif()

  if(NOT bundle_CONFIGS AND HOTSORT_DEFAULT_CONFIGS)
    set(bundle_CONFIGS ${HOTSORT_DEFAULT_CONFIGS})
  elseif(NOT bundle_CONFIGS)
    set(bundle_CONFIGS all)
  endif()
  if(NOT TARGET HotSort::hotsort-gen)
    message(FATAL_ERROR "hotsort_add_bundle(${name}) has no generator that runs on this machine. "
                        "Set HOTSORT_GENERATOR to the path of the host's hotsort-gen.")
  endif()

  set(arguments "")
  foreach(keyword IN ITEMS TYPES OPS ALGORITHMS ADDRESSING)
    if(bundle_${keyword})
      string(TOLOWER "${keyword}" flag)
      list(JOIN bundle_${keyword} "," joined)
      list(APPEND arguments "--${flag}=${joined}")
    endif()
  endforeach()

  set(output "${name}.hsb")
  if(bundle_EMBED)
    set(output "${name}-source/${name}.hsb")
  elseif(bundle_OUTPUT)
    set(output "${bundle_OUTPUT}")
  endif()
  cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  _hotsort_generate("${output}" "${stem}.d" "${bundle_CONFIGS}" ${arguments})

  set(header "")
  if(bundle_GLSL_HEADER)
    cmake_path(ABSOLUTE_PATH bundle_GLSL_HEADER BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
      OUTPUT_VARIABLE header)
    set(header_arguments --emit=header)
    if(bundle_TYPES)
      list(GET bundle_TYPES 0 type)
      list(APPEND header_arguments "--types=${type}")
    endif()
    foreach(flag IN ITEMS rows subgroups)
      string(TOUPPER "${flag}" keyword)
      if(DEFINED bundle_HEADER_${keyword})
        list(APPEND header_arguments "--${flag}=${bundle_HEADER_${keyword}}")
      endif()
    endforeach()
    list(GET bundle_CONFIGS 0 config)
    _hotsort_generate("${header}" "${stem}.glsl.d" "${config}" ${header_arguments})
    # Otherwise CMake would take the file for a source to compile.
    set_source_files_properties("${header}" PROPERTIES HEADER_FILE_ONLY ON)
  endif()

  if(bundle_EMBED)
    _hotsort_add_embedded(${name} "${output}" ${header})
  else()
    add_custom_target(${name} ALL DEPENDS "${output}" ${header})
    set_target_properties(${name} PROPERTIES HOTSORT_FILE "${output}")
  endif()
  set_target_properties(${name} PROPERTIES HOTSORT_GLSL_HEADER "${header}")
endfunction()
