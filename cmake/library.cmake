include(GNUInstallDirs)

# knead_library(NAME)
# Makes the target knead_NAME, whose headers are in this folder's include/, the installed knead::NAME.
function(knead_library name)
  set(target knead_${name})
  add_library(knead::${name} ALIAS ${target})
  knead_warnings(${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} C_VISIBILITY_PRESET hidden VERSION ${PROJECT_VERSION} SOVERSION 0)
  target_include_directories(${target} PRIVATE src PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  if(WIN32 AND BUILD_SHARED_LIBS)
    target_compile_definitions(${target} PRIVATE "KN_API=__declspec(dllexport)")
  endif()
  if(KNEAD_INSTALL)
    install(TARGETS ${target} EXPORT knead_${name}_targets)
    install(EXPORT knead_${name}_targets NAMESPACE knead::
      DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/knead)
    install(DIRECTORY include/ TYPE INCLUDE)
  endif()
endfunction()
