find_program(KNEAD_GLAD glad REQUIRED DOC "The glad 2 generator (python3-glad, or pip's glad2)")

# knead_glad(TARGET EXTENSIONS A B... [OPTIONS --mx...])
# Generates a GL 4.6 core loader as the object library TARGET, which provides <glad/gl.h>.
function(knead_glad target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXTENSIONS;OPTIONS")
  set(out ${PROJECT_BINARY_DIR}/generated/${target})
  list(JOIN arg_EXTENSIONS "," extensions)
  add_custom_command(
    OUTPUT ${out}/src/gl.c ${out}/include/glad/gl.h
    COMMAND ${KNEAD_GLAD} --quiet --reproducible --api gl:core=4.6 "--extensions=${extensions}"
            --out-path ${out} c ${arg_OPTIONS}
    COMMENT "Generating ${target}"
    VERBATIM)
  add_library(${target} OBJECT ${out}/src/gl.c)
  target_include_directories(${target} SYSTEM PUBLIC ${out}/include)
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden)
endfunction()
