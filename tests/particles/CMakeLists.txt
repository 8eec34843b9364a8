add_library(knead_test_pool STATIC pool.c effect.c)
target_link_libraries(knead_test_pool PUBLIC knead_test_data)
knead_warnings(knead_test_pool)

function(add_particle_test name)
  knead_test_program(test_particles_${name} ${name}.c)
  target_link_libraries(test_particles_${name} PRIVATE knead_test_pool)
  knead_add_test(particles.${name} COMMAND test_particles_${name} LAYER ${ARGN})
endfunction()

foreach(name motion emission colliders events launches effect_births effect_files effect_plays)
  add_particle_test(${name})
endforeach()
add_particle_test(frames EACH_SHARE)
add_particle_test(meshes TIMEOUT 900) # rusticl on llvmpipe takes minutes
target_link_libraries(test_particles_meshes PRIVATE knead_test_world knead::engine)

# The form that a GPU runs, in which a group's work items share the work.
knead_add_oclgrind_test(particles.launches test_particles_launches KNEAD_TEST_ONLY=one_group*)
knead_add_oclgrind_test(particles.lanes test_particles_launches KNEAD_TEST_ONLY=small_systems*)
knead_add_oclgrind_test(particles.meshes test_particles_meshes KNEAD_TEST_ONLY=a_hit_names*)
# All of a play's particles store the same stamp on purpose, which costs less than an atomic.
knead_add_oclgrind_test(particles.effect_births test_particles_effect_births
  KNEAD_TEST_ONLY=*ribbon* OCLGRIND_UNIFORM_WRITES=0)
