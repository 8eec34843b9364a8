add_library(knead_test_fixture STATIC editing.c failures.c fixture.c gate.c gl_objects.c usage.c)
target_link_libraries(knead_test_fixture PUBLIC knead::test_support)
knead_embed(knead_test_fixture test_kernels ${CMAKE_CURRENT_SOURCE_DIR}/kernels
  arguments.cl groups.cl launches.cl mistakes.cl pixels.cl words.cl)
knead_warnings(knead_test_fixture)

# Builds FILE.c as the program `test`, and registers it with knead_add_test's other arguments.
function(add_fixture_test test file)
  string(REPLACE "." "_" program test_${test})
  add_executable(${program} ${file}.c)
  target_link_libraries(${program} PRIVATE knead_test_fixture)
  knead_warnings(${program})
  knead_add_test(${test} COMMAND ${program} LAYER ${ARGN})
endfunction()

foreach(name transfers wrapping fetching frames native textures gl_state order endurance checked failures
             soak)
  add_fixture_test(share.${name} share_${name} EACH_SHARE)
endforeach()

foreach(name buffers tickets images arguments launches timings programs includes guards notes
             macro_kernels text sliders
             handles layer_api fallbacks cache save_params tune limits program_failures
             device_lost progress)
  add_fixture_test(compute.${name} ${name})
endforeach()

foreach(name saving swapping building)
  add_fixture_test(reload.${name} reload_${name} LABELS reload)
endforeach()
add_fixture_test(reload.hosting hosting LABELS reload)
add_fixture_test(compute.prepare prepare LABELS reload)

set(two_devices "POCL_DEVICES=pthread basic")
foreach(name devices struct_sizes)
  add_fixture_test(compute.${name} ${name} ENVIRONMENT ${two_devices})
endforeach()
set(narrow_cpu POCL_KERNELLIB_NAME=sse2 POCL_LLVM_CPU_NAME=athlon64)
add_fixture_test(compute.drivers drivers ENVIRONMENT ${two_devices} ${narrow_cpu})

# Mesa, cut down to the oldest GL that Knead takes.
foreach(name wrapping textures gl_state)
  knead_add_test(share.${name}.gl33 COMMAND test_share_${name} SHARES copy
    ENVIRONMENT MESA_GL_VERSION_OVERRIDE=3.3 KNEAD_TEST_NO_EXTENSIONS=1)
endforeach()

# The GL binding is found at run time, and the tests above see only EGL.
find_program(XVFB_RUN xvfb-run)
if(XVFB_RUN)
  knead_add_test(share.wrapping.glx COMMAND ${XVFB_RUN} -a $<TARGET_FILE:test_share_wrapping>
    SHARES gl ENVIRONMENT KNEAD_TEST_GL=glx)
  knead_add_test(compute.drivers.glx COMMAND ${XVFB_RUN} -a $<TARGET_FILE:test_compute_drivers> LAYER
    ENVIRONMENT KNEAD_TEST_GL=glx ${two_devices} ${narrow_cpu})
endif()

# Another program on the same GPU would blur the times that it compares.
set_tests_properties(compute.tune PROPERTIES RUN_SERIAL ON)
