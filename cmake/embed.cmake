# knead_embed(TARGET SYMBOL BASE FILE...)
# Compiles FILEs, named relative to the folder BASE, into TARGET as
#   const char *const SYMBOL[] = {"name", "text", "name", "text", ..., NULL};
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(knead_embed target symbol base)
    set(out ${PROJECT_BINARY_DIR}/generated/${symbol}.c)
    list(TRANSFORM ARGN PREPEND ${base}/ OUTPUT_VARIABLE paths)
    add_custom_command(
      OUTPUT ${out}
      COMMAND ${CMAKE_COMMAND} -Dout=${out} -Dsymbol=${symbol} -Dbase=${base} "-Dfiles=${ARGN}"
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Embedding ${symbol}"
      VERBATIM)
    target_sources(${target} PRIVATE ${out})
  endfunction()
  return()
endif()

# Arrays, since MSVC limits the length of a string literal.
set(index 0)
foreach(name IN LISTS files)
  file(READ ${base}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char file_${index}[] = {${bytes}0};\n")
  string(APPEND table "    \"${name}\", (const char *)file_${index},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${out} "${arrays}const char *const ${symbol}[] = {\n${table}    0};\n")
