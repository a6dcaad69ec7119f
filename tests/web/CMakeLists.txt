# The npm package. The tests run from a copy beside it, where Node finds it and its tools.

set(subgroup8 "${CMAKE_CURRENT_BINARY_DIR}/subgroup8.hsb")
_hotsort_generate("${subgroup8}" "${subgroup8}.d" "${CMAKE_CURRENT_SOURCE_DIR}/subgroup8.json"
  --types=u32+u32 --ops=sort,segmented,top-k,scan,select,unique,gather,runs)
set(look_back "${CMAKE_CURRENT_BINARY_DIR}/look_back.hsb")
_hotsort_generate("${look_back}" "${look_back}.d" "${CMAKE_CURRENT_SOURCE_DIR}/look_back.json"
  --types=u32+u32 --algorithms=radix)
set(release "${PROJECT_SOURCE_DIR}/tests/release/1.1")
set(of_release "${CMAKE_CURRENT_BINARY_DIR}/release.hsb")
_hotsort_generate("${of_release}" "${of_release}.d" "${release}/webgpu.json" --types=u32+u32
  --ops=sort,segmented,top-k,scan,select,unique,gather,runs)
add_custom_target(web-tests
  COMMAND "${CMAKE_COMMAND}" -E rm -rf tests
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_CURRENT_SOURCE_DIR}" tests
  COMMAND "${CMAKE_COMMAND}" -E copy "${release}/client.mjs" "${release}/types.ts" "${release}/webgpu.hsb" tests
  DEPENDS "${subgroup8}" "${look_back}" "${of_release}"
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/web/package"
  VERBATIM)
add_dependencies(web-tests web)

add_script_test(Web.build run.sh build)
set_tests_properties(Web.build PROPERTIES LABELS slow TIMEOUT 1200 RUN_SERIAL ON
  FIXTURES_REQUIRED systems FIXTURES_SETUP web)
foreach(name IN ITEMS portable subgroups contract errors size example deno page lint release)
  add_script_test(Web.${name} run.sh ${name})
  set_tests_properties(Web.${name} PROPERTIES LABELS slow TIMEOUT 1200 COST 100
    FIXTURES_REQUIRED "systems;web")
endforeach()
