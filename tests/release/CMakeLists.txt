# Each folder here is a release: its installed headers, and programs that are built against them.

find_program(KNEAD_CLANG clang DOC "Reads the kernel headers")
execute_process(COMMAND ${KNEAD_PYTHON} -c "import elftools" RESULT_VARIABLE status ERROR_QUIET)
if(NOT status EQUAL 0 OR NOT KNEAD_CLANG)
  knead_add_test(release LABELS release
    COMMAND sh -c "echo 'skipped: it needs python3-pyelftools and clang' && exit 77")
  return()
endif()
set(here ${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB releases CONFIGURE_DEPENDS RELATIVE ${here} */include)
list(TRANSFORM releases REPLACE "/.*" "")
foreach(release IN LISTS releases)
  knead_add_test(release.${release}.interface LABELS release
    COMMAND ${KNEAD_PYTHON} -B ${here}/test_interface.py ${here}/${release}
            ${CMAKE_C_COMPILER} ${KNEAD_CLANG}
            $<TARGET_FILE:knead_compute> $<TARGET_FILE:knead_draw> $<TARGET_FILE:knead_engine>)

  set(generated ${PROJECT_BINARY_DIR}/generated/release-${release})
  add_custom_command(OUTPUT ${generated}/padding.h
    COMMAND ${KNEAD_PYTHON} -B ${here}/write_padding.py ${here}/${release} ${CMAKE_C_COMPILER}
            ${generated}/padding.h
    DEPENDS write_padding.py interface.py
    VERBATIM)
  set(caller knead_caller_${release})
  add_library(${caller} STATIC caller.c ${generated}/padding.h)
  target_include_directories(${caller} PUBLIC ${release}/include ${generated})
  target_include_directories(${caller} SYSTEM PUBLIC ${KNEAD_XXHASH_INCLUDE_DIR})
  target_compile_definitions(${caller} PRIVATE RELEASE="${release}")
  target_link_libraries(${caller} PUBLIC knead::engine knead::test_support)
  knead_warnings(${caller})

  file(GLOB sources CONFIGURE_DEPENDS ${release}/*.c)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    set(program test_release_${release}_${name})
    knead_test_program(${program} ${source})
    # A target's own folders come before those of what it links to, which have today's headers.
    target_include_directories(${program} PRIVATE ${release}/include)
    target_link_libraries(${program} PRIVATE ${caller})
    knead_add_test(release.${release}.${name} COMMAND ${program} LABELS release)
  endforeach()
endforeach()
