# TinyGLTF and Draco have only C++ interfaces.
enable_language(CXX)

find_package(PkgConfig REQUIRED)
# Assimp runs in a process made by fork.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  pkg_check_modules(knead_assimp QUIET assimp)
  set(packages egl)
endif()
option(KNEAD_ASSIMP "Read FBX and glTF 1.0, through Assimp" ${knead_assimp_FOUND})
list(APPEND packages glfw3 glib-2.0 libcjson spng stb)
if(KNEAD_ASSIMP)
  list(APPEND packages assimp)
endif()
knead_packages(knead_engine_packages ${packages})
# For the installed files that tell a game what to link.
list(JOIN packages " " packages)
set(knead_engine_requires ${packages} PARENT_SCOPE)
knead_packages(knead_headers cglm tinygltf nlohmann_json)

# The loader's two symbols are renamed, so that a game can link a glad of its own.
knead_glad(knead_engine_glad OPTIONS --mx
  EXTENSIONS GL_ARB_draw_indirect GL_EXT_texture_filter_anisotropic)
set(glad_names gladLoadGLContext=kn_engine_load_gl gladLoadGLContextUserPtr=kn_engine_load_gl_with)
target_compile_definitions(knead_engine_glad PRIVATE ${glad_names})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
if(KNEAD_ASSIMP)
  list(FILTER sources EXCLUDE REGEX "/model/without_assimp.c$")
else()
  list(FILTER sources EXCLUDE REGEX "/model/assimp/[^/]*$")
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(FILTER sources EXCLUDE REGEX "/headless_glfw.c$")
else()
  list(FILTER sources EXCLUDE REGEX "/headless_egl.c$")
endif()
add_library(knead_engine ${sources} $<TARGET_OBJECTS:knead_engine_glad>)
knead_library(engine)
set_target_properties(knead_engine PROPERTIES
  CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# It only reads JSON, and would take half a minute to compile with optimisation or a sanitizer.
if(NOT MSVC)
  set_source_files_properties(src/model/gltf/tiny_gltf.cpp PROPERTIES
    COMPILE_OPTIONS "-O0;-g0;-fno-sanitize=all;$<$<BOOL:${MINGW}>:-Wa,-mbig-obj>")
endif()
# Splats and scenes use the layers' kit, which a shared library hides.
if(BUILD_SHARED_LIBS)
  target_sources(knead_engine PRIVATE ${PROJECT_SOURCE_DIR}/compute/src/kit/call.c)
endif()
target_include_directories(knead_engine SYSTEM PRIVATE ${knead_headers_INCLUDE_DIRS}
  ${KNEAD_XXHASH_INCLUDE_DIR} $<TARGET_PROPERTY:knead_engine_glad,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(knead_engine PRIVATE ${glad_names}
  $<$<PLATFORM_ID:Linux>:_POSIX_C_SOURCE=200809L>)
# A game in plain C is linked without the C++ library, unless that is named. Draco is named too,
# because its pkg-config file has wrong paths on Debian 13.
target_link_libraries(knead_engine PUBLIC knead::compute knead::draw
  PRIVATE $<BUILD_INTERFACE:knead_common> PkgConfig::knead_engine_packages draco meshoptimizer
  $<$<PLATFORM_ID:Linux>:stdc++> $<$<PLATFORM_ID:Linux>:m>)

file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/shaders
  ${PROJECT_SOURCE_DIR}/shaders/*.vert ${PROJECT_SOURCE_DIR}/shaders/*.frag)
knead_embed(knead_engine kn_engine_shaders ${PROJECT_SOURCE_DIR}/shaders ${shaders})
