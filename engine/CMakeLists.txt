find_package(PkgConfig REQUIRED)
pkg_check_modules(knead_engine_packages REQUIRED IMPORTED_TARGET GLOBAL assimp egl glfw3 stb)
pkg_check_modules(knead_cglm REQUIRED cglm)

# The loader's two symbols are renamed, so that a game can link a glad of its own.
knead_glad(knead_engine_glad EXTENSIONS GL_EXT_texture_filter_anisotropic OPTIONS --mx)
set(glad_names gladLoadGLContext=kn_engine_load_gl gladLoadGLContextUserPtr=kn_engine_load_gl_with)
target_compile_definitions(knead_engine_glad PRIVATE ${glad_names})

add_library(knead_engine STATIC
  src/camera.c
  src/engine.c
  src/error.c
  src/files.c
  src/model/assimp_files.c
  src/model/builtin.c
  src/model/check_ply.c
  src/model/check_text.c
  src/model/import.c
  src/model/material.c
  src/model/model.c
  src/model/shading.c
  src/model/weld.c
  src/output/export.c
  src/output/screenshot.c
  src/platform/headless.c
  src/platform/window.c
  src/render/draw.c
  src/render/materials.c
  src/render/shader_log.c
  src/render/shaders.c
  src/render/targets.c
  $<TARGET_OBJECTS:knead_engine_glad>)
add_library(knead::engine ALIAS knead_engine)
knead_warnings(knead_engine)
target_include_directories(knead_engine PUBLIC include PRIVATE src)
target_include_directories(knead_engine SYSTEM PRIVATE ${knead_cglm_INCLUDE_DIRS}
  $<TARGET_PROPERTY:knead_engine_glad,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(knead_engine PRIVATE ${glad_names} _POSIX_C_SOURCE=200809L
  KN_SHADER_DIR="${PROJECT_SOURCE_DIR}/shaders")
target_link_libraries(knead_engine PUBLIC knead::compute PRIVATE PkgConfig::knead_engine_packages m)

file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/shaders
  ${PROJECT_SOURCE_DIR}/shaders/*.vert ${PROJECT_SOURCE_DIR}/shaders/*.frag)
knead_embed(knead_engine kn_engine_shaders ${PROJECT_SOURCE_DIR}/shaders ${shaders})

include(src/scene/sources.cmake OPTIONAL)
