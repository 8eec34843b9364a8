# Ten frames make the triangle 1.01^10 = 1.1046 times its size.
knead_add_test(embed_glfw COMMAND xvfb-run --auto-servernum $<TARGET_FILE:embed_glfw> 10)
set_tests_properties(embed_glfw PROPERTIES
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/demos/embed
  PASS_REGULAR_EXPRESSION "-0\\.1105 -0\\.0663\n0\\.1105 -0\\.0663\n0\\.0000 0\\.1105\n"
  FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")

knead_add_test(embed_vector_add COMMAND vector_add)
