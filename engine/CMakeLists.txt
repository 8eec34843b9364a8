find_package(PkgConfig REQUIRED)
pkg_check_modules(knead_engine_packages REQUIRED IMPORTED_TARGET GLOBAL assimp egl glfw3 stb)
pkg_check_modules(knead_cglm REQUIRED cglm)

# The loader's two symbols are renamed, so that a game can link a glad of its own.
knead_glad(knead_engine_glad OPTIONS --mx
  EXTENSIONS GL_ARB_draw_indirect GL_EXT_texture_filter_anisotropic)
set(glad_names gladLoadGLContext=kn_engine_load_gl gladLoadGLContextUserPtr=kn_engine_load_gl_with)
target_compile_definitions(knead_engine_glad PRIVATE ${glad_names})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(knead_engine ${sources} $<TARGET_OBJECTS:knead_engine_glad>)
knead_library(engine)
# The splats use the layers' kit, which a shared library hides.
if(BUILD_SHARED_LIBS)
  target_sources(knead_engine PRIVATE ${PROJECT_SOURCE_DIR}/compute/src/kit/call.c)
endif()
target_include_directories(knead_engine SYSTEM PRIVATE ${knead_cglm_INCLUDE_DIRS}
  $<TARGET_PROPERTY:knead_engine_glad,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(knead_engine PRIVATE ${glad_names} _POSIX_C_SOURCE=200809L)
target_link_libraries(knead_engine PUBLIC knead::compute knead::draw
  PRIVATE $<BUILD_INTERFACE:knead_common> PkgConfig::knead_engine_packages m)

file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/shaders
  ${PROJECT_SOURCE_DIR}/shaders/*.vert ${PROJECT_SOURCE_DIR}/shaders/*.frag)
knead_embed(knead_engine kn_engine_shaders ${PROJECT_SOURCE_DIR}/shaders ${shaders})
