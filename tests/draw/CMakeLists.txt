find_package(PkgConfig REQUIRED)
pkg_check_modules(draw_test_packages REQUIRED IMPORTED_TARGET stb)

add_library(knead_test_canvas STATIC canvas.c)
target_link_libraries(knead_test_canvas PUBLIC knead::draw knead_test_pool)
knead_warnings(knead_test_canvas)

foreach(name sprites textures meshes state)
  knead_test_program(test_draw_${name} ${name}.c)
  target_link_libraries(test_draw_${name} PRIVATE knead_test_canvas PkgConfig::draw_test_packages)
  knead_add_test(draw.${name} COMMAND test_draw_${name})
endforeach()

# Mesa, cut down to the oldest GL that Knead takes, which has no indirect draws.
foreach(name sprites meshes state)
  knead_add_test(draw.${name}.gl33 COMMAND test_draw_${name} SHARES copy
    ENVIRONMENT MESA_GL_VERSION_OVERRIDE=3.3 KNEAD_TEST_NO_EXTENSIONS=1)
endforeach()
