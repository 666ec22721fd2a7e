# The compiler settings that every target of ours shares.

function(rayprobe_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise)
    return()
  endif()
  # One answer on every processor: nothing may be fused or reordered, whatever flags came before.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
  # GCC 12's straight-line vectoriser fuses regardless, and drops roundings to float.
  target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>)
  if(RAYPROBE_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(RAYPROBE_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${RAYPROBE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
    target_compile_definitions(${target} PRIVATE RPB_SANITIZED)
    target_link_options(${target} PUBLIC -fsanitize=${RAYPROBE_SANITIZE})
  endif()
endfunction()
