if(KNEAD_PYTHON)
  knead_add_test(floors COMMAND ${KNEAD_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_floors.py
    ${PROJECT_SOURCE_DIR} --nm=${CMAKE_NM} --objects=$<TARGET_OBJECTS:knead_compute>)
else()
  knead_add_test(floors COMMAND sh -c "echo 'skipped: python3 is not installed' && exit 77")
endif()
