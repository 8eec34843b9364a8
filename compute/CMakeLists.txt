add_library(knead_compute INTERFACE)
add_library(knead::compute ALIAS knead_compute)
target_include_directories(knead_compute INTERFACE include)
