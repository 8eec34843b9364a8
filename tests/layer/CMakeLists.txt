add_library(knead_test_layer MODULE
  commands.c creation.c devices.c gl_data.c gl_watch.c layer.c native.c objects.c sharing.c
  external/cl.c external/gl.c)
target_compile_definitions(knead_test_layer PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(knead_test_layer PRIVATE knead_test_glad PkgConfig::TEST_EGL Threads::Threads
  ${CMAKE_DL_LIBS})
set_target_properties(knead_test_layer PROPERTIES
  PREFIX "" C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
knead_warnings(knead_test_layer)

# Under the loader's own name, in a folder where nothing finds it until the layer loads it.
add_library(knead_test_vulkan SHARED external/vulkan.c)
target_compile_definitions(knead_test_vulkan PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(knead_test_vulkan PRIVATE knead_test_glad)
set_target_properties(knead_test_vulkan PROPERTIES
  OUTPUT_NAME vulkan SOVERSION 1 C_VISIBILITY_PRESET hidden)
knead_warnings(knead_test_vulkan)
target_compile_definitions(knead_test_layer PRIVATE
  SIMULATED_VULKAN="$<TARGET_FILE:knead_test_vulkan>")
add_dependencies(knead_test_layer knead_test_vulkan)

knead_test_program(test_layer test_layer.c)
knead_add_test(layer COMMAND test_layer LAYER)
