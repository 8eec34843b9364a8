# The tools around effect files. The library's part is tested in particles/ and draw/.
find_package(PkgConfig REQUIRED)
pkg_check_modules(schema_packages REQUIRED IMPORTED_TARGET libcjson)

add_executable(write_effect_schema write_schema.c)
target_link_libraries(write_effect_schema PRIVATE knead_effect_reader PkgConfig::schema_packages)
knead_warnings(write_effect_schema)
knead_add_test(effects.schema COMMAND ${KNEAD_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_schema.py
  $<TARGET_FILE:write_effect_schema>)

knead_test_program(test_effects_draft draft.c)
target_link_libraries(test_effects_draft PRIVATE knead_draft)
knead_add_test(effects.draft COMMAND test_effects_draft)

knead_test_program(test_effects_player player.c)
target_link_libraries(test_effects_player PRIVATE knead_player_test_support)
add_dependencies(test_effects_player knead)
knead_add_test(effects.player COMMAND test_effects_player LABELS player)
