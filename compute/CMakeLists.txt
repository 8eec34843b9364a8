find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_path(KNEAD_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(KNEAD_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h)
find_path(KNEAD_VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkfft VkFFT)

# A table for each context, under names that cannot clash with the game's own glad.
knead_glad(knead_compute_glad OPTIONS --mx EXTENSIONS
  GL_ARB_buffer_storage GL_ARB_clear_buffer_object GL_ARB_direct_state_access
  GL_ARB_shader_image_load_store GL_ARB_texture_storage
  GL_NV_shader_buffer_load GL_NV_shader_buffer_store
  GL_EXT_memory_object GL_EXT_memory_object_fd GL_EXT_semaphore GL_EXT_semaphore_fd)
target_compile_definitions(knead_compute_glad PUBLIC
  gladLoadGLContext=kn_glad_load gladLoadGLContextUserPtr=kn_glad_load_with)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
# The `external` way to share passes file descriptors.
if(KNEAD_VULKAN_INCLUDE_DIR AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(FILTER sources EXCLUDE REGEX "src/share/external_absent\\.c$")
else()
  list(FILTER sources EXCLUDE REGEX "src/share/external/[^/]+$")
endif()
if(KNEAD_VKFFT_INCLUDE_DIR)
  list(FILTER sources EXCLUDE REGEX "fft_plan_absent\\.c$")
  # It only writes kernels, and optimising its 30,000 lines would double the build's time.
  set_source_files_properties(src/algorithms/fft_plan.c PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<C_COMPILER_ID:MSVC>>:-O0>)
else()
  list(FILTER sources EXCLUDE REGEX "fft_plan\\.c$")
endif()
add_library(knead_compute ${sources} $<TARGET_OBJECTS:knead_compute_glad>)
add_library(knead::compute ALIAS knead_compute)
knead_warnings(knead_compute)
set_target_properties(knead_compute PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(knead_compute PUBLIC include PRIVATE src)
target_include_directories(knead_compute SYSTEM PRIVATE ${KNEAD_XXHASH_INCLUDE_DIR})
target_compile_definitions(knead_compute PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(knead_compute PRIVATE
  $<BUILD_INTERFACE:knead_compute_glad> OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS}
  $<$<PLATFORM_ID:Linux>:m>)

foreach(folder IN ITEMS "${KNEAD_VULKAN_INCLUDE_DIR}" "${KNEAD_VKFFT_INCLUDE_DIR}")
  if(folder)
    target_include_directories(knead_compute SYSTEM PRIVATE ${folder})
  endif()
endforeach()

set(kernel_dir ${PROJECT_SOURCE_DIR}/kernels)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${kernel_dir} ${kernel_dir}/knead/*.cl)
knead_embed(knead_compute kn_embedded_kernels ${kernel_dir} ${kernels})
