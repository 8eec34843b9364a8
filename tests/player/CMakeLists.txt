find_package(PkgConfig REQUIRED)
pkg_check_modules(PLAYER_TEST_DEPS REQUIRED IMPORTED_TARGET libcjson stb)

add_library(knead_player_test_support STATIC live.c player.c)
target_link_libraries(knead_player_test_support PUBLIC knead::test_support PkgConfig::PLAYER_TEST_DEPS)
knead_warnings(knead_player_test_support)

function(player_test_program name)
  knead_test_program(test_player_${name} test_${name}.c)
  target_link_libraries(test_player_${name} PRIVATE knead_player_test_support)
  add_dependencies(test_player_${name} knead)
endfunction()

foreach(name commands demos failures limits mistakes outputs overwriting recovery reload writing)
  player_test_program(${name})
  knead_add_test(player.${name} COMMAND test_player_${name} LABELS player)
endforeach()

knead_test_program(knead_layered layered.c)
target_link_libraries(knead_layered PRIVATE knead_player)
target_link_options(knead_layered PRIVATE LINKER:--wrap=kn_engine_loader)

foreach(name images models rules)
  player_test_program(${name})
  knead_add_test(player.${name} COMMAND test_player_${name} SHARES copy mapped gl LABELS player)
  knead_add_test(player.${name} COMMAND test_player_${name} SHARES external LABELS player
    ENVIRONMENT KNEAD_PLAYER=$<TARGET_FILE:knead_layered>)
endforeach()

foreach(name objects pictures)
  player_test_program(${name})
  knead_add_test(player.${name} COMMAND test_player_${name} SHARES gl LABELS player)
endforeach()

knead_add_test(player.pictures.gl33 COMMAND test_player_pictures LABELS player
  ENVIRONMENT KNEAD_SHARE=copy MESA_GL_VERSION_OVERRIDE=3.3)

player_test_program(drivers)
knead_add_test(player.drivers COMMAND test_player_drivers TIMEOUT 900 LABELS player)

player_test_program(gallery)
file(GLOB demos CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/demos/*.c ${PROJECT_SOURCE_DIR}/kernels/scenes/*.cl)
foreach(demo IN LISTS demos)
  cmake_path(GET demo STEM name)
  knead_add_test(player.gallery.${name} COMMAND test_player_gallery ${name} LABELS player)
endforeach()
