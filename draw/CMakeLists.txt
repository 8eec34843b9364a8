find_path(KNEAD_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
if(NOT KNEAD_STB_INCLUDE_DIR AND KNEAD_COMPUTE_ONLY)
  message(STATUS "Leaving out knead::draw, which needs stb_image.h")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(knead_draw ${sources} $<TARGET_OBJECTS:knead_compute_glad>)
knead_library(draw)
target_include_directories(knead_draw SYSTEM PRIVATE ${KNEAD_STB_INCLUDE_DIR})
target_link_libraries(knead_draw PUBLIC knead::compute PRIVATE
  $<BUILD_INTERFACE:knead_common> $<BUILD_INTERFACE:knead_compute_glad> $<$<PLATFORM_ID:Linux>:m>)

set(shader_dir ${CMAKE_CURRENT_SOURCE_DIR}/shaders)
file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${shader_dir} ${shader_dir}/*)
knead_embed(knead_draw kn_draw_shaders ${shader_dir} ${shaders})
