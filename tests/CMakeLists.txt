add_subdirectory(support)

# The support folder adds the test layer itself.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_ITEM suites support layer)
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
