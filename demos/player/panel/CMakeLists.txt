find_package(PkgConfig REQUIRED)
pkg_check_modules(knead_panel_packages REQUIRED IMPORTED_TARGET GLOBAL imgui glfw3)
find_file(KNEAD_PANEL_FONT DejaVuSans.ttf PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF
  DOC "The panel's font; without it, Dear ImGui's own")

add_library(knead_panel STATIC effect_editor.cpp effect_fields.cpp geometry.c inspect.c
  inspector.cpp life_keys.cpp panel.cpp programs.c readouts.cpp sliders.cpp style.cpp)
knead_warnings(knead_panel)
set_target_properties(knead_panel PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_compile_definitions(knead_panel PRIVATE PANEL_FONT="${KNEAD_PANEL_FONT}")
target_include_directories(knead_panel PUBLIC .)
target_link_libraries(knead_panel
  PUBLIC knead::engine PRIVATE knead_draft PkgConfig::knead_panel_packages ${CMAKE_DL_LIBS} m)
