# The test builds the pages' programs as it runs, so editing a page needs no rebuild.
set(sanitize -fno-sanitize=all)
if(KNEAD_SANITIZE)
  set(sanitize -fsanitize=${KNEAD_SANITIZE})
endif()

knead_test_program(test_docs test_docs.c)
target_link_libraries(test_docs PRIVATE knead_player_test_support)
target_compile_definitions(test_docs PRIVATE
  C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}" SANITIZE="${sanitize}"
  LIBRARY="$<TARGET_FILE:knead_compute>" RUN_PATH="-Wl,-rpath,$<TARGET_FILE_DIR:knead_compute>")
add_dependencies(test_docs knead)
knead_add_test(docs COMMAND test_docs)
