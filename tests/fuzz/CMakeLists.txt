# These reach into the compute module, so they need its static library.
if(BUILD_SHARED_LIBS)
  return()
endif()

# Further arguments are patterns for more seeds.
function(add_fuzz_target name rounds)
  if(KNEAD_SANITIZE MATCHES fuzzer)
    add_executable(fuzz_${name} ${name}.c)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_executable(fuzz_${name} ${name}.c seeded.c)
    file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/* ${ARGN})
    knead_add_test(fuzz.${name} COMMAND fuzz_${name} ${rounds} ${seeds})
  endif()
  target_include_directories(fuzz_${name} PRIVATE
    $<TARGET_PROPERTY:knead_compute,INCLUDE_DIRECTORIES>)
  target_compile_definitions(fuzz_${name} PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(fuzz_${name} PRIVATE knead::compute)
  knead_warnings(fuzz_${name})
endfunction()

add_fuzz_target(includes 20000)
add_fuzz_target(annotations 20000)
add_fuzz_target(cache_entries 2000)
add_fuzz_target(effects 50000)
add_fuzz_target(models 20000 ../models/cases/*)
target_link_libraries(fuzz_models PRIVATE knead::engine)
