# GLFW and SDL unload the GL driver, so no suppression can name what it leaks.
set(no_leak_check LSAN_OPTIONS=detect_leaks=0)

# Ten frames make the triangle 1.01^10 = 1.1046 times its size.
knead_add_test(embed_glfw COMMAND xvfb-run --auto-servernum $<TARGET_FILE:embed_glfw> 10
  ENVIRONMENT ${no_leak_check})
set_tests_properties(embed_glfw PROPERTIES
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/demos/embed
  PASS_REGULAR_EXPRESSION "-0\\.1105 -0\\.0663\n0\\.1105 -0\\.0663\n0\\.0000 0\\.1105\n"
  FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error|error:")

knead_add_test(embed_vector_add COMMAND vector_add)

if(TARGET embed_grass)
  set(grass COMMAND xvfb-run --auto-servernum $<TARGET_FILE:embed_grass> 5
    ENVIRONMENT ${no_leak_check})
  knead_add_test(embed_grass ${grass})
  knead_add_test(embed_grass.no_driver ${grass} OCL_ICD_VENDORS=/nonexistent/)
  set_tests_properties(embed_grass PROPERTIES
    PASS_REGULAR_EXPRESSION "[1-9][0-9][0-9]+ pixels of petals\n30000 blades bent, and 0 other"
    FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
  set_tests_properties(embed_grass.no_driver PROPERTIES
    PASS_REGULAR_EXPRESSION "OpenCL.*\n0 pixels of petals\n0 blades bent, and 0 other")
endif()

# Both teams score, which takes tagged hits, and a rocket lands.
knead_add_test(embed_arena ENVIRONMENT ${no_leak_check} COMMAND xvfb-run --auto-servernum
  $<TARGET_FILE:embed_arena> --frames 180 --fighters 12 --height 90)
set_tests_properties(embed_arena PROPERTIES
  PASS_REGULAR_EXPRESSION "180 frames: 180 hand-overs, 0 builds\nblue [1-9][0-9]*, red [1-9][0-9]*, [1-9] craters"
  FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error|error:|knead:")
