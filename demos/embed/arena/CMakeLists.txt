find_package(PkgConfig REQUIRED)
pkg_check_modules(arena_packages REQUIRED IMPORTED_TARGET cglm stb)

add_executable(embed_arena capes.c fighters.c game.c level.c main.c render.c shapes.c)
target_link_libraries(embed_arena PRIVATE knead::draw glfw OpenGL::OpenGL PkgConfig::arena_packages m)
target_compile_definitions(embed_arena PRIVATE GL_GLEXT_PROTOTYPES GLFW_INCLUDE_GLCOREARB
  ARENA_DIR="${CMAKE_CURRENT_SOURCE_DIR}" EFFECTS_DIR="${PROJECT_SOURCE_DIR}/assets/effects")
knead_embed(embed_arena arena_shaders ${CMAKE_CURRENT_SOURCE_DIR} solid.vert solid.frag)
knead_warnings(embed_arena)
