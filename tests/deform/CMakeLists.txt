add_library(knead_test_mesh STATIC crossings.c mesh.c reference.c sheet.c)
target_link_libraries(knead_test_mesh PUBLIC knead_test_data)
knead_warnings(knead_test_mesh)

foreach(name deformers stack queries cloth odd_meshes launches crowds contacts)
  knead_test_program(test_deform_${name} ${name}.c)
  target_link_libraries(test_deform_${name} PRIVATE knead_test_mesh)
endforeach()
foreach(name deformers stack)
  knead_add_test(deform.${name} COMMAND test_deform_${name} EACH_SHARE LAYER)
endforeach()
foreach(name queries cloth odd_meshes launches crowds contacts)
  knead_add_test(deform.${name} COMMAND test_deform_${name} LAYER)
endforeach()

# These run the kernels in the groups that a GPU has.
find_program(OCLGRIND oclgrind)
foreach(name launches crowds contacts)
  knead_add_test(deform.${name}.portable COMMAND test_deform_${name}
    ENVIRONMENT KNEAD_ALGORITHMS=portable)
  if(OCLGRIND AND NOT KNEAD_SANITIZE)
    # It cannot run what inlining leaves of a function that returns a struct.
    knead_add_test(deform.${name}.oclgrind
      COMMAND ${OCLGRIND} --data-races --uniform-writes --build-options -fno-inline
        $<TARGET_FILE:test_deform_${name}>
      ENVIRONMENT KNEAD_ALGORITHMS=portable)
    set_tests_properties(deform.${name}.oclgrind PROPERTIES
      FAIL_REGULAR_EXPRESSION "data race;Invalid ;divergence;OCLGRIND FATAL")
  endif()
endforeach()
# Each kind of contact is another build, which takes PoCL seconds in such groups.
set_property(TEST deform.contacts.portable APPEND PROPERTY ENVIRONMENT KNEAD_TEST_ONLY=*spike*)
