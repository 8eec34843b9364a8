# Programs that have their own window and renderer, or none.

# It calls OpenGL 3.3 with no loader, which only Linux allows.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  find_package(glfw3 REQUIRED)
  find_package(OpenGL REQUIRED COMPONENTS OpenGL)
  add_executable(embed_glfw glfw.c)
  target_link_libraries(embed_glfw PRIVATE knead::compute glfw OpenGL::OpenGL)
  knead_warnings(embed_glfw)
endif()

add_executable(vector_add vector_add.c)
target_link_libraries(vector_add PRIVATE knead::compute)
knead_warnings(vector_add)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/.*" "")
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
