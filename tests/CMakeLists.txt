add_subdirectory(support)

# The system's Python comes first, since it is the one that has the distribution's pyelftools.
find_program(KNEAD_PYTHON python3 HINTS /usr/bin)

# The support folder adds the test layer itself, and the Windows tests are a build of their own.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_ITEM suites support layer windows)
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
