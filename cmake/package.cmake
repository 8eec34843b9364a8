# What an installation has beside the libraries and the player: files for find_package and
# pkg-config, the kernel headers, and CPack's settings.
include(CMakePackageConfigHelpers)

set(generated ${PROJECT_BINARY_DIR}/generated)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/knead)
configure_package_config_file(cmake/knead-config.cmake.in ${generated}/knead-config.cmake
  INSTALL_DESTINATION ${config_dir})
write_basic_package_version_file(${generated}/knead-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/knead-config.cmake ${generated}/knead-config-version.cmake
  DESTINATION ${config_dir})

# The paths are relative to the file, so that a tarball works wherever it is unpacked. What a
# static library needs is public, so that it links without --static.
function(install_pkg_config name summary requires own_requires own_libraries)
  file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  if(NOT BUILD_SHARED_LIBS)
    string(APPEND requires " ${own_requires}")
    set(libraries "${own_libraries}")
  endif()
  configure_file(cmake/knead.pc.in ${generated}/knead-${name}.pc @ONLY)
  install(FILES ${generated}/knead-${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(system_libraries "-lm -ldl -pthread")
endif()
if(NOT KNEAD_LOAD_OPENCL AND APPLE)
  string(APPEND system_libraries " -framework OpenCL")
elseif(NOT KNEAD_LOAD_OPENCL)
  string(APPEND system_libraries " -lOpenCL")
endif()
install_pkg_config(compute "OpenCL kernels on OpenGL's buffers" "" "" "${system_libraries}")
if(TARGET knead_draw)
  install_pkg_config(draw "Knead's effects in a game's own renderer" knead-compute "" "")
endif()
if(NOT KNEAD_COMPUTE_ONLY)
  install_pkg_config(engine "A small renderer for Knead" knead-draw "${knead_engine_requires}"
    "-ldraco -lmeshoptimizer -lstdc++")
endif()

# For editors and other compilers; the library has its own copy.
file(GLOB kernel_headers kernels/knead/*.cl)
install(FILES ${kernel_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/knead)
install(DIRECTORY assets/effects DESTINATION ${CMAKE_INSTALL_DATADIR}/knead)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
endif()
set(KNEAD_BUNDLE "" CACHE PATH "A prefix whose DLLs and licences are installed with Knead")
if(KNEAD_BUNDLE)
  install(DIRECTORY ${KNEAD_BUNDLE}/bin/ TYPE BIN FILES_MATCHING PATTERN *.dll)
  install(DIRECTORY ${KNEAD_BUNDLE}/licences TYPE DOC)
endif()
find_program(KNEAD_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(KNEAD_DPKG_SHLIBDEPS AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL kernels that reshape OpenGL geometry in place")
set(CPACK_PACKAGE_CONTACT "The Knead project")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev")
if(NOT KNEAD_COMPUTE_ONLY)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", fonts-dejavu-core")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libassimp-dev, libcjson-dev, libdraco-dev, libegl-dev, \
libglfw3-dev, libglib2.0-dev, libmeshoptimizer-dev, libspng-dev, libstb-dev, ffmpeg")
endif()
include(CPack)
