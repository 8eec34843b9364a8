# What the engine and the player need on Windows, but for GLib. scripts/windows unpacks Debian's
# source packages in SOURCES, and installs these with the pkg-config files that Debian gives them.
cmake_minimum_required(VERSION 3.21)
project(libraries C CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-O1 -w -DNDEBUG)

foreach(name IN ITEMS cjson draco glfw3 glib2.0 imgui libspng meshoptimizer pcre2)
  file(GLOB ${name} ${SOURCES}/${name}-*)
  install(FILES ${${name}}/debian/copyright DESTINATION licences RENAME ${name}.txt)
endforeach()
foreach(name IN ITEMS libcglm-dev libjsmn-dev libstb-dev libtinygltf-dev libvkfft-dev
                      libxxhash-dev libz-mingw-w64-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${name}/copyright DESTINATION licences RENAME ${name}.txt OPTIONAL)
endforeach()

function(describe name flags)
  file(WRITE ${PROJECT_BINARY_DIR}/${name}.pc "Name: ${name}\nDescription: ${name}\nVersion: 99\n"
    "Cflags: -I${CMAKE_INSTALL_PREFIX}/include ${ARGN}\n"
    "Libs: -L${CMAKE_INSTALL_PREFIX}/lib ${flags}\n")
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

function(library name)
  add_library(${name} STATIC ${ARGN})
  install(TARGETS ${name})
endfunction()

# These are headers alone, and the host's copies serve any system.
install(DIRECTORY /usr/include/cglm /usr/include/nlohmann /usr/include/stb/ TYPE INCLUDE)
install(FILES /usr/include/tiny_gltf.h TYPE INCLUDE)
foreach(name IN ITEMS cglm nlohmann_json tinygltf)
  describe(${name} "")
endforeach()

library(stb ../stb.c)
target_include_directories(stb PRIVATE /usr/include/stb)
describe(stb -lstb)

library(cjson ${cjson}/cJSON.c)
target_compile_definitions(cjson PRIVATE CJSON_HIDE_SYMBOLS)
install(FILES ${cjson}/cJSON.h DESTINATION include/cjson)
describe(libcjson -lcjson -DCJSON_HIDE_SYMBOLS)

library(spng ${libspng}/spng/spng.c)
target_compile_definitions(spng PRIVATE SPNG_STATIC)
install(FILES ${libspng}/spng/spng.h TYPE INCLUDE)
describe(spng "-lspng -l:libz.a" -DSPNG_STATIC)

library(meshoptimizer ${meshoptimizer}/src/indexcodec.cpp ${meshoptimizer}/src/vertexcodec.cpp
  ${meshoptimizer}/src/vertexfilter.cpp)
install(FILES ${meshoptimizer}/src/meshoptimizer.h TYPE INCLUDE)

# Only Draco's decoder.
file(GLOB_RECURSE sources ${draco}/src/draco/*.cc)
list(FILTER sources INCLUDE REGEX "/src/draco/(attributes|compression|core|mesh|metadata|point_cloud)/")
list(FILTER sources EXCLUDE REGEX "(test|encode|encoding|splitter|mesh_utils|builder)[^/]*$")
library(draco ${sources})
set(features MESH_COMPRESSION POINT_CLOUD_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER
  PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY)
list(TRANSFORM features REPLACE ".+" "#define DRACO_\\0_SUPPORTED\n")
file(WRITE ${PROJECT_BINARY_DIR}/draco/draco_features.h ${features})
target_include_directories(draco PRIVATE ${draco}/src ${PROJECT_BINARY_DIR})
set_target_properties(draco PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 32)
install(DIRECTORY ${draco}/src/draco ${PROJECT_BINARY_DIR}/draco TYPE INCLUDE FILES_MATCHING PATTERN *.h)

# The engine and the player's panel must share one GLFW, so it is a DLL.
set(BUILD_SHARED_LIBS ON CACHE BOOL "")
foreach(part IN ITEMS BUILD_DOCS BUILD_EXAMPLES BUILD_TESTS INSTALL)
  set(GLFW_${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory(${glfw3} glfw)
# GLFW would unload XInput at its end, while Wine's has a thread running. Importing it prevents that.
target_link_libraries(glfw PRIVATE -Wl,--undefined=XInputGetState xinput1_4)
install(TARGETS glfw)
install(DIRECTORY ${glfw3}/include/ TYPE INCLUDE)
describe(glfw3 -lglfw3dll)

file(GLOB sources ${imgui}/imgui*.cpp ${imgui}/backends/imgui_impl_glfw.cpp
  ${imgui}/backends/imgui_impl_opengl3.cpp)
list(FILTER sources EXCLUDE REGEX "demo.cpp$")
library(imgui ${sources})
target_include_directories(imgui PRIVATE ${imgui} /usr/include/stb)
target_link_libraries(imgui PRIVATE glfw)
install(DIRECTORY ${imgui}/ DESTINATION include/imgui FILES_MATCHING PATTERN im*.h)
describe(imgui "-limgui -limm32" -I${CMAKE_INSTALL_PREFIX}/include/imgui)

# For GLib. Its configuration also asks for libffi, which only the parts that are left out use.
file(GLOB sources ${pcre2}/src/pcre2_*.c)
list(FILTER sources EXCLUDE REGEX "(dftables|fuzzsupport|jit_m.*|test|printint|ucptables)\\.c$")
configure_file(${pcre2}/src/config.h.generic pcre2/config.h COPYONLY)
configure_file(${pcre2}/src/pcre2.h.generic pcre2/pcre2.h COPYONLY)
configure_file(${pcre2}/src/pcre2_chartables.c.dist pcre2/tables.c COPYONLY)
library(pcre2 ${sources} ${PROJECT_BINARY_DIR}/pcre2/tables.c)
target_include_directories(pcre2 PRIVATE ${PROJECT_BINARY_DIR}/pcre2 ${pcre2}/src)
target_compile_definitions(pcre2 PRIVATE HAVE_CONFIG_H PCRE2_CODE_UNIT_WIDTH=8 PCRE2_STATIC)
target_compile_options(pcre2 PRIVATE -O0)
install(FILES ${PROJECT_BINARY_DIR}/pcre2/pcre2.h libintl.h TYPE INCLUDE)
describe(libpcre2-8 -lpcre2 -DPCRE2_STATIC)
describe(libffi "")
library(intl intl.c)
describe(glib-2.0 -lglib-2.0)
