add_library(knead_test_data STATIC data.c)
target_link_libraries(knead_test_data PUBLIC knead_test_fixture)
knead_warnings(knead_test_data)

function(add_algorithm_test name)
  knead_test_program(test_algorithms_${name} ${name}.c)
  target_link_libraries(test_algorithms_${name} PRIVATE knead_test_data)
  knead_add_test(algorithms.${name} COMMAND test_algorithms_${name} LAYER ${ARGN})
endfunction()

foreach(name matrices random shapes overlaps)
  add_algorithm_test(${name})
endforeach()
if(KNEAD_VKFFT_INCLUDE_DIR)
  add_algorithm_test(fft)
endif()
add_algorithm_test(frames EACH_SHARE)

foreach(name reduce scan sort grid kmeans)
  add_algorithm_test(${name})
  knead_add_test(algorithms.${name}.portable COMMAND test_algorithms_${name}
    ENVIRONMENT KNEAD_ALGORITHMS=portable)
  knead_add_oclgrind_test(algorithms.${name} test_algorithms_${name})
endforeach()
