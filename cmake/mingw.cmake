# A toolchain file for Debian's MinGW-w64, whose programs then run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)

# The host's copies of these headers serve any system, but the rest of its /usr/include must not.
set(borrowed ${CMAKE_BINARY_DIR}/borrowed-headers)
file(MAKE_DIRECTORY ${borrowed})
foreach(header IN ITEMS CL stb jsmn.h xxhash.h vkFFT.h)
  if(EXISTS /usr/include/${header})
    file(CREATE_LINK /usr/include/${header} ${borrowed}/${header} SYMBOLIC)
  endif()
endforeach()
set(CMAKE_INCLUDE_PATH ${borrowed})
set(CMAKE_IGNORE_PATH /usr/include /usr/local/include)
