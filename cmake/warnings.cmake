if(KNEAD_SANITIZE)
  add_compile_options(-fsanitize=${KNEAD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${KNEAD_SANITIZE})
endif()

# Every target made of the project's own code calls this.
function(knead_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 $<$<BOOL:${KNEAD_WERROR}>:/WX>
      "$<$<COMPILE_LANGUAGE:C>:/experimental:c11atomics;/Zc:preprocessor>")
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wconversion -Wshadow -Wvla
      $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
      # Messages are cut to their buffers on purpose.
      $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
      # MinGW's isfinite trips the first. The second keeps out what MSVC's C11 would not take.
      $<$<BOOL:${MINGW}>:-Wno-float-conversion -Wpedantic>
      $<$<BOOL:${KNEAD_WERROR}>:-Werror>)
  endif()
endfunction()
