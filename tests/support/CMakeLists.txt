find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(TEST_DEPS REQUIRED IMPORTED_TARGET cmocka egl glfw3 OpenCL)
pkg_check_modules(TEST_EGL REQUIRED IMPORTED_TARGET egl)

knead_glad(knead_test_glad EXTENSIONS GL_NVX_gpu_memory_info)

add_library(knead_test_support STATIC
  allocator.c files.c gl.c layer.c log.c models.c process.c share.c wait.c
  $<TARGET_OBJECTS:knead_test_glad>)
add_library(knead::test_support ALIAS knead_test_support)
target_include_directories(knead_test_support PUBLIC ..)
target_compile_definitions(knead_test_support PUBLIC _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120
  KNEAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(knead_test_support PUBLIC
  knead::compute knead_test_glad PkgConfig::TEST_DEPS Threads::Threads ${CMAKE_DL_LIBS} m)
knead_warnings(knead_test_support)

add_library(knead_keep_loaded MODULE keep_loaded.c)
# It is preloaded into programs such as Xvfb too, which have no sanitizer.
set_target_properties(knead_keep_loaded PROPERTIES
  COMPILE_OPTIONS "" LINK_OPTIONS "" C_VISIBILITY_PRESET default)
add_dependencies(knead_test_support knead_test_layer knead_keep_loaded)

# knead_test_program(TARGET SOURCE...)
# Builds a test program with the support library.
function(knead_test_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE knead::test_support)
  knead_warnings(${target})
endfunction()

# Mesa makes its cache's own folder, but complains on stderr if the parent is missing.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/test-cache)

# knead_add_test(NAME COMMAND PROGRAM [ARG...] [EACH_SHARE | SHARES WAY...] [LAYER]
#                [TIMEOUT SECONDS] [LABELS LABEL...] [ENVIRONMENT NAME=VALUE...])
# Registers a test once, or as NAME.WAY for each way to share. `gl` and `external` go through
# the test layer; with LAYER every run does. A program that exits with 77, or skips all its
# cases, counts as skipped.
function(knead_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EACH_SHARE;LAYER" "TIMEOUT"
                        "COMMAND;SHARES;LABELS;ENVIRONMENT")
  if(arg_EACH_SHARE)
    set(arg_SHARES copy mapped gl external)
  elseif(NOT arg_SHARES)
    set(arg_SHARES once)
  endif()
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  if(KNEAD_SANITIZE)
    math(EXPR arg_TIMEOUT "${arg_TIMEOUT} * 3")
  endif()

  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(cache ${PROJECT_BINARY_DIR}/test-cache)
  foreach(way IN LISTS arg_SHARES)
    set(environment
      KNEAD_CACHE_DIR=${cache}/knead
      POCL_CACHE_DIR=${cache}/pocl
      MESA_SHADER_CACHE_DIR=${cache}/mesa
      LSAN_OPTIONS=suppressions=${here}/leaks.supp:print_suppressions=0
      TSAN_OPTIONS=suppressions=${here}/races.supp
      UBSAN_OPTIONS=print_stacktrace=1
      # LLVM, inside the drivers, replaces the signal stack that the sanitizer would unmap.
      # GCC's leak checker can crash on the thread-local blocks of libraries opened at run time.
      ASAN_OPTIONS=use_sigaltstack=0:intercept_tls_get_addr=0:allocator_may_return_null=1:verify_asan_link_order=0)
    if(KNEAD_SANITIZE)
      list(APPEND environment LD_PRELOAD=$<TARGET_FILE:knead_keep_loaded>)
    endif()
    set(test ${name})
    if(NOT way STREQUAL once)
      set(test ${name}.${way})
      list(APPEND environment KNEAD_SHARE=${way})
    endif()
    if(arg_LAYER OR way MATCHES "^(gl|external)$")
      list(APPEND environment OPENCL_LAYERS=${PROJECT_BINARY_DIR}/bin/knead_test_layer.so)
    endif()
    list(APPEND environment ${arg_ENVIRONMENT})
    add_test(NAME ${test} COMMAND ${arg_COMMAND})
    set_tests_properties(${test} PROPERTIES
      ENVIRONMENT "${environment}" LABELS "${arg_LABELS}" TIMEOUT ${arg_TIMEOUT}
      SKIP_RETURN_CODE 77 SKIP_REGULAR_EXPRESSION "PASSED  . 0 test.*SKIPPED TEST.S.\n$")
  endforeach()
endfunction()

# knead_add_oclgrind_test(NAME PROGRAM [ENVIRONMENT...])
# Runs the portable kernels as NAME.oclgrind, which fails on a race or a stray access.
find_program(OCLGRIND oclgrind)
function(knead_add_oclgrind_test name program)
  # It loads itself ahead of every library, which a sanitizer does not allow.
  if(OCLGRIND AND NOT KNEAD_SANITIZE)
    knead_add_test(${name}.oclgrind
      # Inlining a function that returns a struct leaves an intrinsic that it does not know.
      COMMAND ${OCLGRIND} --data-races --build-options -fno-inline $<TARGET_FILE:${program}>
      ENVIRONMENT KNEAD_ALGORITHMS=portable OCLGRIND_UNIFORM_WRITES=1 ${ARGN})
    set_tests_properties(${name}.oclgrind PROPERTIES
      FAIL_REGULAR_EXPRESSION "data race;Invalid ;divergence;OCLGRIND FATAL")
  endif()
endfunction()

knead_test_program(test_support test_support.c)
knead_add_test(support COMMAND test_support)

add_subdirectory(../layer ../layer)
