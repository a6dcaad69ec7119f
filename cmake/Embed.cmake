# hotsort_embed(<target> <function> <folder> <glob>...)
#
# Compiles the files under <folder> into <target>, as
# `const hotsort::gen::FileSet& hotsort::gen::<function>()`, keyed by their paths from <folder>.
# Run as a script, this file writes that source.

if(CMAKE_SCRIPT_MODE_FILE)
  set(arrays "")
  set(entries "")
  set(index 0)
  foreach(name IN LISTS NAMES)
    file(READ "${FOLDER}/${name}" hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND arrays "const char kFile${index}[] = \"${escaped}\";\n")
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

function(hotsort_embed target function folder)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${folder}" ${globs})
  list(TRANSFORM names PREPEND "${folder}/" OUTPUT_VARIABLE paths)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DFUNCTION=${function}" "-DFOLDER=${folder}"
            "-DNAMES=${names}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${paths} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${function}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
