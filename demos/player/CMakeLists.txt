knead_packages(knead_glib glib-2.0)

add_subdirectory(draft)
add_subdirectory(panel)

set(root ${PROJECT_SOURCE_DIR})
file(GLOB demos CONFIGURE_DEPENDS ${root}/demos/*.c)
file(GLOB common CONFIGURE_DEPENDS ${root}/demos/common/*.c)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root}
  ${root}/kernels/scenes/*.cl ${root}/kernels/demos/*.cl)
file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${root} ${root}/assets/*)
list(FILTER assets EXCLUDE REGEX "\\.(md|py)$")

# What gallery.c and built_in.c need to know about those files.
set(catalogue "#define EACH_DEMO(X)")
foreach(demo IN LISTS demos)
  cmake_path(GET demo STEM name)
  string(APPEND catalogue " X(${name})")
endforeach()
string(APPEND catalogue "\n#define EACH_ASSET(X)")
foreach(asset IN LISTS assets)
  file(SIZE ${root}/${asset} size)
  string(APPEND catalogue " X(\"${asset}\", ${size})")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/${asset})
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/player/catalogue.h CONTENT "${catalogue}\n")

add_library(knead_player OBJECT
  built_in.c choose.c effect_demo.c files.c frame.c gallery.c host.c info.c instance.c json.c main.c
  options.c outputs.c play.c process_${knead_system}.c record.c remember.c report.c scene_demo.c
  settings.c stats.c supervise.c trace.c tune.c ${demos} ${common})
knead_warnings(knead_player)
knead_embed(knead_player player_files ${root} ${files} ${assets})
target_include_directories(knead_player PRIVATE ${root}/demos ${PROJECT_BINARY_DIR}/generated/player)
target_compile_definitions(knead_player PRIVATE $<$<PLATFORM_ID:Linux>:_POSIX_C_SOURCE=200809L>
  KNEAD_SOURCE_DIR="${root}" KNEAD_BUILT_PLAYER="$<TARGET_FILE:knead>")
target_link_libraries(knead_player PUBLIC knead::engine knead_panel $<$<PLATFORM_ID:Linux>:m>
  PRIVATE knead_draft PkgConfig::knead_panel_packages
  $<$<BOOL:${MSVC}>:unofficial::getopt-win32::getopt>)

add_executable(knead)
target_link_libraries(knead PRIVATE knead_player)
knead_program(knead)
if(KNEAD_INSTALL)
  install(TARGETS knead)
endif()
