add_library(knead_draft STATIC draft.c json_edit.c)
knead_warnings(knead_draft)
target_include_directories(knead_draft PUBLIC . ${PROJECT_SOURCE_DIR}/compute)
target_link_libraries(knead_draft PUBLIC knead::compute PkgConfig::knead_glib
  PRIVATE knead_effect_reader)
