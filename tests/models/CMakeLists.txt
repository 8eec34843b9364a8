find_package(PkgConfig REQUIRED)
pkg_check_modules(model_test_packages REQUIRED IMPORTED_TARGET libcjson stb)

add_executable(dump_model dump_model.c)
target_link_libraries(dump_model PRIVATE knead::engine PkgConfig::model_test_packages)
knead_warnings(dump_model)
foreach(suite Cases Corpus Animation)
  string(TOLOWER ${suite} name)
  knead_add_test(models.${name} COMMAND ${KNEAD_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_models.py
    $<TARGET_FILE:dump_model> ${suite})
endforeach()

knead_test_program(test_models_materials materials.c)
target_link_libraries(test_models_materials PRIVATE knead_engine_fixture PkgConfig::model_test_packages)
knead_add_test(models.materials COMMAND test_models_materials)
