# The compute module's tests that need neither the OpenCL test layer nor POSIX, and those that are
# about Windows.
knead_glad(knead_test_glad EXTENSIONS GL_NVX_gpu_memory_info)
set(tests ${PROJECT_SOURCE_DIR}/tests)
find_file(KNEAD_OPENCL_DLL opencl.dll REQUIRED NO_CMAKE_FIND_ROOT_PATH
  PATHS $ENV{SystemRoot}/System32 /usr/lib/x86_64-linux-gnu/wine/x86_64-windows)

add_library(knead_test_support STATIC cmocka.c support.c $<TARGET_OBJECTS:knead_test_glad>
  ${tests}/support/allocator.c ${tests}/support/files.c ${tests}/support/log.c
  ${tests}/support/wait.c ${tests}/compute/editing.c ${tests}/compute/fixture.c
  ${tests}/compute/gate.c ${tests}/compute/gl_objects.c
  ${tests}/algorithms/data.c ${tests}/particles/pool.c
  ${tests}/deform/mesh.c ${tests}/deform/reference.c)
target_include_directories(knead_test_support PUBLIC . ${tests})
target_compile_definitions(knead_test_support PUBLIC _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(knead_test_support SYSTEM PUBLIC ${KNEAD_OPENCL_INCLUDE_DIR})
target_link_libraries(knead_test_support PUBLIC
  knead::compute knead_test_glad ${KNEAD_OPENCL_DLL} opengl32 -l:libwinpthread.a)
file(GLOB kernels RELATIVE ${tests}/compute/kernels ${tests}/compute/kernels/*.cl)
knead_embed(knead_test_support test_kernels ${tests}/compute/kernels ${kernels})

# add_windows_test(FILE WAY...)
function(add_windows_test file)
  string(REPLACE "/" "_" program test_${file})
  add_executable(${program} ${tests}/${file}.c)
  target_link_libraries(${program} PRIVATE knead_test_support)
  foreach(way IN LISTS ARGN)
    add_test(NAME windows.${program}.${way} COMMAND ${program})
    set_tests_properties(windows.${program}.${way} PROPERTIES TIMEOUT 300 ENVIRONMENT
      "KNEAD_SHARE=${way};KNEAD_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/knead-windows")
  endforeach()
endfunction()

foreach(file windows/paths compute/arguments compute/buffers compute/handles compute/images
             compute/launches compute/notes compute/programs compute/timings compute/layer_api
             compute/tickets compute/reload_swapping
             algorithms/reduce algorithms/scan algorithms/sort
             algorithms/fft particles/motion particles/frames deform/deformers)
  add_windows_test(${file} auto)
endforeach()
foreach(name transfers wrapping fetching frames textures gl_state order native)
  add_windows_test(compute/share_${name} copy mapped)
endforeach()

if(TARGET knead)
  add_executable(ffmpeg ffmpeg.c)
  knead_program(ffmpeg)
  set_target_properties(ffmpeg PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-ins)
  foreach(suite IN ITEMS Demos Files Window Games)
    add_test(NAME windows.zip.${suite} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_zip.py ${suite})
    set_tests_properties(windows.zip.${suite} PROPERTIES TIMEOUT 900 ENVIRONMENT
      "KNEAD_BUILD=${PROJECT_BINARY_DIR};KNEAD_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/knead-windows")
  endforeach()
  # It looks at the screen, where other tests' windows would be.
  set_tests_properties(windows.zip.Window PROPERTIES RUN_SERIAL ON)
endif()
