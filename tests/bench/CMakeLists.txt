find_package(OpenGL REQUIRED COMPONENTS GLX)

add_library(knead_bench STATIC measure.c baseline/plain.c)
target_link_libraries(knead_bench PUBLIC knead::test_support OpenGL::GLX)
knead_warnings(knead_bench)

# knead_benchmark(TARGET SOURCE...)
# Builds a program that may include <bench/measure.h>.
function(knead_benchmark target)
  knead_test_program(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE knead_bench)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/.*" "")
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
