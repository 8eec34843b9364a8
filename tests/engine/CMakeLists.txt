find_package(X11 REQUIRED)

add_library(knead_engine_fixture STATIC display.c fixture.c)
target_link_libraries(knead_engine_fixture PUBLIC knead::engine knead::test_support PRIVATE X11::X11)
knead_warnings(knead_engine_fixture)

# knead_engine_test(NAME [ARG...] [knead_add_test's options])
function(knead_engine_test name)
  knead_test_program(test_engine_${name} test_${name}.c)
  target_link_libraries(test_engine_${name} PRIVATE knead_engine_fixture)
  knead_add_test(engine.${name} COMMAND test_engine_${name} ${ARGN} LABELS engine)
endfunction()

foreach(name models real_models bad_models camera render export shaders snapshot window effects)
  knead_engine_test(${name})
endforeach()
knead_add_test(engine.effects.gl33 COMMAND test_engine_effects LABELS engine ENVIRONMENT
  KNEAD_SHARE=copy MESA_GL_VERSION_OVERRIDE=3.3 MESA_EXTENSION_OVERRIDE=-GL_ARB_draw_indirect)
knead_engine_test(normals EACH_SHARE LAYER)

target_link_libraries(test_engine_models PRIVATE PkgConfig::knead_engine_packages)
target_link_libraries(test_engine_render PRIVATE PkgConfig::knead_engine_packages)
target_include_directories(test_engine_shaders PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
target_link_libraries(test_engine_shaders PRIVATE knead_common)

knead_engine_test(panel)
knead_engine_test(live_edit $<TARGET_FILE:knead> $<TARGET_FILE:knead_test_layer>)
target_link_libraries(test_engine_panel PRIVATE knead_panel)
# There may be one display, with one mouse.
set_tests_properties(engine.window engine.live_edit PROPERTIES RUN_SERIAL ON)
