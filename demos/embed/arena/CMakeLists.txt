knead_packages(arena_packages cglm glfw3 stb)
knead_glad(arena_glad EXTENSIONS GL_KHR_debug)

add_executable(embed_arena capes.c fighters.c game.c level.c main.c render.c shapes.c)
target_link_libraries(embed_arena PRIVATE knead::draw arena_glad PkgConfig::arena_packages
  $<$<PLATFORM_ID:Linux>:m>)
target_compile_definitions(embed_arena PRIVATE
  ARENA_DIR="${CMAKE_CURRENT_SOURCE_DIR}" EFFECTS_DIR="${PROJECT_SOURCE_DIR}/assets/effects")
knead_embed(embed_arena arena_shaders ${CMAKE_CURRENT_SOURCE_DIR} solid.vert solid.frag)
knead_warnings(embed_arena)
knead_program(embed_arena)

# A zip has no checkout beside it, so the game's files go with the effects.
if(KNEAD_INSTALL AND WIN32)
  install(TARGETS embed_arena)
  install(FILES crater.cl DESTINATION ${CMAKE_INSTALL_DATADIR}/knead/effects)
endif()
