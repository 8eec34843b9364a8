# A project outside Knead's. With KNEAD_URL it fetches Knead, with KNEAD_FOLDER it includes all of
# it, and otherwise it finds it installed.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(KNEAD_URL)
  include(FetchContent)
  set(KNEAD_COMPUTE_ONLY ON)
  FetchContent_Declare(knead GIT_REPOSITORY ${KNEAD_URL} GIT_TAG main)
  FetchContent_MakeAvailable(knead)
elseif(KNEAD_FOLDER)
  add_subdirectory(${KNEAD_FOLDER} knead)
else()
  # A project written for the first release must find every later one.
  find_package(knead 0.1 REQUIRED COMPONENTS engine)
endif()

if(TARGET knead::engine)
  add_executable(engine engine.c)
  target_link_libraries(engine PRIVATE knead::engine)
endif()

add_executable(compute compute.c)
target_link_libraries(compute PRIVATE knead::compute)

add_executable(draw draw.c)
target_link_libraries(draw PRIVATE knead::draw)
