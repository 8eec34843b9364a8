add_library(knead_test_world STATIC mesh.c world.c reference.c)
target_link_libraries(knead_test_world PUBLIC knead_test_data)
knead_warnings(knead_test_world)

foreach(name meshes levels mistakes)
  knead_test_program(test_tree_${name} ${name}.c)
  target_link_libraries(test_tree_${name} PRIVATE knead_test_world)
  knead_add_test(tree.${name} COMMAND test_tree_${name} LAYER)
endforeach()

knead_test_program(test_tree_models models.c)
target_link_libraries(test_tree_models PRIVATE knead_test_world knead::engine)
knead_add_test(tree.models COMMAND test_tree_models)

foreach(name meshes levels)
  knead_add_oclgrind_test(tree.${name} test_tree_${name} KNEAD_TEST_ONLY=small_*)
endforeach()
