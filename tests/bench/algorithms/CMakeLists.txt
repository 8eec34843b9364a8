# The peers are slow to compile and optional: build it with --target bench_algorithms.
knead_benchmark(bench_algorithms main.c with_knead.c)
set_target_properties(bench_algorithms PROPERTIES EXCLUDE_FROM_ALL ON CXX_STANDARD 17)

find_path(BOOST_COMPUTE_DIR boost/compute.hpp)
if(BOOST_COMPUTE_DIR)
  target_sources(bench_algorithms PRIVATE with_boost.cpp)
  target_include_directories(bench_algorithms SYSTEM PRIVATE ${BOOST_COMPUTE_DIR})
endif()

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  set(KNEAD_CUDA_ARCHITECTURE sm_90 CACHE STRING "The card that CUB is compiled for")
  add_custom_command(OUTPUT with_cub.o DEPENDS with_cub.cu library.h
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -O3 -arch=${KNEAD_CUDA_ARCHITECTURE} -c
            ${CMAKE_CURRENT_SOURCE_DIR}/with_cub.cu -o with_cub.o)
  target_sources(bench_algorithms PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/with_cub.o)
  target_link_libraries(bench_algorithms PRIVATE CUDA::cudart_static stdc++)
endif()
