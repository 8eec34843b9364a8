# The macOS binding, against a stand-in for its framework.
knead_test_program(test_apple_binding apple_binding.c
  ${PROJECT_SOURCE_DIR}/compute/src/share/binding_apple.c)
target_include_directories(test_apple_binding PRIVATE
  ${PROJECT_SOURCE_DIR}/compute ${PROJECT_SOURCE_DIR}/compute/src)
target_compile_definitions(test_apple_binding PRIVATE kn_find_binding=find_apple_binding
  kn_library_open=open_framework kn_library_function=find_in_framework
  kn_library_close=close_framework)
knead_add_test(package.apple_binding COMMAND test_apple_binding)

# These build Knead afresh, so a sanitizer would add nothing. The objects are for clang-tidy.
add_library(knead_outside_game OBJECT game/compute.c game/engine.c)
target_link_libraries(knead_outside_game PRIVATE knead::engine)
knead_warnings(knead_outside_game)
if(NOT KNEAD_SANITIZE)
  foreach(way IN ITEMS static shared fetched included)
    knead_add_test(package.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/adopt ${way}
      TIMEOUT 1200 LABELS package)
  endforeach()
endif()
