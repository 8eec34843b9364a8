knead_packages(knead_panel_packages imgui glfw3)
if(WIN32)
  set(KNEAD_PANEL_FONT C:/Windows/Fonts/segoeui.ttf CACHE STRING "")
endif()
find_file(KNEAD_PANEL_FONT NAMES DejaVuSans.ttf Verdana.ttf
  PATHS /usr/share/fonts /System/Library/Fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF Supplemental
  DOC "The panel's font; without it, Dear ImGui's own")
# Some packages keep the backends' headers in a folder of their own.
list(TRANSFORM knead_panel_packages_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE backends)

add_library(knead_panel STATIC effect_editor.cpp effect_fields.cpp geometry.c inspect.c
  inspector.cpp life_keys.cpp panel.cpp programs.c readouts.cpp sliders.cpp style.cpp)
knead_warnings(knead_panel)
set_target_properties(knead_panel PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_compile_definitions(knead_panel PRIVATE PANEL_FONT="${KNEAD_PANEL_FONT}")
target_include_directories(knead_panel PUBLIC .)
target_include_directories(knead_panel SYSTEM PRIVATE ${backends})
target_link_libraries(knead_panel
  PUBLIC knead::engine PRIVATE knead_draft PkgConfig::knead_panel_packages ${CMAKE_DL_LIBS}
  $<$<PLATFORM_ID:Linux>:m>)
