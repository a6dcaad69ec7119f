# hotsort_embed(<target> <function> <folder>/<glob>...)
#
# Compiles the files that match, at any depth under <folder>, into <target>, as
# `const hotsort::gen::FileSet& hotsort::gen::<function>()`, keyed by their paths from <folder>.
# Their lines end in LF, whatever the checkout has.
# Run as a script, this file writes that source.

if(CMAKE_SCRIPT_MODE_FILE)
  include("${LIST}")
  set(arrays "")
  set(entries "")
  set(index 0)
  foreach(name path IN ZIP_LISTS NAMES PATHS)
    file(READ "${path}" hex HEX)
    # Characters one by one, since MSVC refuses a string literal of more than 16,380 bytes.
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," letters "${hex}")
    string(REPLACE "'\\x0d','\\x0a'," "'\\x0a'," letters "${letters}")
    string(REPLACE "'\\x0a'," "'\\x0a',\n" letters "${letters}")
    string(APPEND arrays "const char kFile${index}[] = {\n${letters}0};\n")
    string(APPEND entries "    {\"${name}\", kFile${index}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(WRITE "${OUTPUT}" "#include \"gen/support/file_set.h\"
namespace hotsort::gen {
${arrays}const FileSet& ${FUNCTION}() {
  static const char* const kEntries[][2] = {
${entries}  };
  static const FileSet files = make_file_set(kEntries, ${index});
  return files;
}
}
")
  return()
endif()

function(hotsort_embed target function)
  set(names "")
  set(paths "")
  foreach(glob IN LISTS ARGN)
    cmake_path(GET glob PARENT_PATH folder)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE "${folder}" "${glob}")
    list(APPEND names ${found})
    list(TRANSFORM found PREPEND "${folder}/")
    list(APPEND paths ${found})
  endforeach()
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  # The paths go in a file, since cmd.exe refuses a command of more than 8,191 characters.
  set(list "${CMAKE_CURRENT_BINARY_DIR}/${function}.cmake")
  file(GENERATE OUTPUT "${list}"
    CONTENT "set(NAMES [==[${names}]==])\nset(PATHS [==[${paths}]==])\n")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DFUNCTION=${function}" "-DLIST=${list}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${paths} "${list}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${function}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
