option(KNEAD_LOAD_OPENCL "Open the OpenCL loader at run time, so that a game starts without it" OFF)

find_package(Threads REQUIRED)
find_path(KNEAD_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(KNEAD_JSMN_INCLUDE_DIR jsmn.h REQUIRED)
find_path(KNEAD_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h)
find_path(KNEAD_VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkfft VkFFT)
find_path(KNEAD_OPENCL_INCLUDE_DIR CL/cl_icd.h REQUIRED DOC "Khronos's OpenCL headers")

# A table for each context, under names that cannot clash with the game's own glad.
knead_glad(knead_compute_glad OPTIONS --mx EXTENSIONS
  GL_ARB_buffer_storage GL_ARB_clear_buffer_object GL_ARB_direct_state_access
  GL_ARB_shader_image_load_store GL_ARB_texture_storage
  GL_ARB_clip_control GL_ARB_draw_buffers_blend GL_ARB_draw_indirect GL_ARB_query_buffer_object
  GL_ARB_viewport_array
  GL_NV_shader_buffer_load
  GL_EXT_memory_object GL_EXT_memory_object_fd GL_EXT_semaphore GL_EXT_semaphore_fd)
target_compile_definitions(knead_compute_glad PUBLIC
  gladLoadGLContext=kn_glad_load gladLoadGLContextUserPtr=kn_glad_load_with)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.c)
macro(leave_out pattern)
  list(FILTER sources EXCLUDE REGEX "${pattern}")
endmacro()
if(WIN32)
  leave_out("_(posix|unix|apple)\\.c")
elseif(APPLE)
  leave_out("_(windows|unix)\\.c")
else()
  leave_out("_(windows|apple)\\.c")
endif()
# The `external` way to share passes file descriptors.
if(KNEAD_VULKAN_INCLUDE_DIR AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  leave_out("external_absent")
else()
  leave_out("share/external/")
endif()
if(KNEAD_VKFFT_INCLUDE_DIR)
  leave_out("fft_plan_absent")
  # It only writes kernels, and optimising its 30,000 lines would double the build's time.
  set_source_files_properties(src/algorithms/fft_plan.c PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<C_COMPILER_ID:MSVC>>:-O0>)
else()
  leave_out("fft_plan\\.c")
endif()
if(NOT KNEAD_LOAD_OPENCL)
  leave_out("opencl_loader")
endif()

add_library(knead_compute ${sources} $<TARGET_OBJECTS:knead_compute_glad>)
knead_library(compute)

# common/ is private code that the engine and the player use too. A shared library hides it, so
# then each of them compiles its own copy.
add_library(knead_common INTERFACE)
target_include_directories(knead_common INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(knead_compute PRIVATE $<BUILD_INTERFACE:knead_common>)
set(output ${CMAKE_CURRENT_SOURCE_DIR}/common/output_${knead_system}.c)
if(BUILD_SHARED_LIBS)
  target_sources(knead_common INTERFACE ${output})
else()
  target_sources(knead_compute PRIVATE ${output})
endif()
file(GLOB effect_reader CONFIGURE_DEPENDS common/effect_*.c common/json.c)
target_sources(knead_compute PRIVATE ${effect_reader})
add_library(knead_effect_reader INTERFACE)
target_link_libraries(knead_effect_reader INTERFACE knead_common knead::compute)
if(BUILD_SHARED_LIBS)
  target_sources(knead_effect_reader INTERFACE ${effect_reader})
  target_include_directories(knead_effect_reader SYSTEM INTERFACE ${KNEAD_JSMN_INCLUDE_DIR})
  target_link_libraries(knead_effect_reader INTERFACE $<$<PLATFORM_ID:Linux>:m>)
endif()

target_compile_definitions(knead_compute PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(knead_compute PRIVATE
  $<BUILD_INTERFACE:knead_compute_glad> ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Linux>:m>
  $<$<NOT:$<PLATFORM_ID:Windows>>:Threads::Threads>)
foreach(package IN ITEMS OPENCL XXHASH JSMN VULKAN VKFFT)
  if(KNEAD_${package}_INCLUDE_DIR)
    target_include_directories(knead_compute SYSTEM PRIVATE ${KNEAD_${package}_INCLUDE_DIR})
  endif()
endforeach()

if(KNEAD_LOAD_OPENCL)
  include(${PROJECT_SOURCE_DIR}/cmake/opencl_names.cmake)
  target_include_directories(knead_compute PRIVATE ${PROJECT_BINARY_DIR}/generated)
  target_compile_definitions(knead_compute PRIVATE KN_LOAD_OPENCL)
else()
  find_package(OpenCL REQUIRED)
  target_link_libraries(knead_compute PRIVATE OpenCL::OpenCL)
endif()

set(kernel_dir ${PROJECT_SOURCE_DIR}/kernels)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${kernel_dir} ${kernel_dir}/knead/*.cl)
knead_embed(knead_compute kn_embedded_kernels ${kernel_dir} ${kernels})
