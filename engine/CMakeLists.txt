add_library(knead_engine INTERFACE)
add_library(knead::engine ALIAS knead_engine)
target_include_directories(knead_engine INTERFACE include)
target_link_libraries(knead_engine INTERFACE knead::compute)
