# Other toolchains, drivers and operating systems.

foreach(script IN ITEMS install newest_build newest_configs newest_lavapipe swiftshader wine qemu)
  add_script_test(Systems.${script} ${script}.sh)
  # They start early, since they are long and wait for each other.
  set_tests_properties(Systems.${script} PROPERTIES LABELS slow TIMEOUT 2400 COST 200)
endforeach()
set_tests_properties(Systems.install PROPERTIES FIXTURES_SETUP systems)
set_tests_properties(Systems.newest_build PROPERTIES FIXTURES_REQUIRED systems)
set_tests_properties(Systems.qemu PROPERTIES FIXTURES_REQUIRED "systems;drop_in")
set_tests_properties(Systems.wine PROPERTIES FIXTURES_REQUIRED drop_in)
set_tests_properties(Systems.newest_build PROPERTIES FIXTURES_SETUP newest)
set_tests_properties(Systems.newest_configs Systems.newest_lavapipe PROPERTIES FIXTURES_REQUIRED newest)
