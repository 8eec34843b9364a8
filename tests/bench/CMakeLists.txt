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

foreach(benchmark IN ITEMS kernel reload cache game effects surface fluid watching)
  knead_benchmark(bench_${benchmark} ${benchmark}.c)
endforeach()
target_link_libraries(bench_fluid PRIVATE knead::engine)
target_link_libraries(bench_watching PRIVATE knead::engine)
# A benchmark that runs as a test fails on a wrong result, never on a time.
knead_add_test(baselines.game COMMAND bench_game gl 2)
knead_add_test(baselines.effects COMMAND bench_effects 4)
knead_add_test(baselines.surface COMMAND bench_surface 40)

# The hand-written `external` baseline calls Vulkan directly.
find_package(Vulkan)
if(Vulkan_FOUND)
  knead_benchmark(bench_frame
    frame.c particles.c with_knead.c baseline/exporter.c baseline/updaters.c)
  target_link_libraries(bench_frame PRIVATE Vulkan::Vulkan)
  knead_add_test(baselines COMMAND bench_frame 1024)
endif()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/.*" "")
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
