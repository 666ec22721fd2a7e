# The compiler settings that every target of ours shares.

# The flags for the wider x86 kernels; empty for other processors.
if(MSVC)
  set(RAYPROBE_AVX2_FLAGS /arch:AVX2)
  set(RAYPROBE_AVX512_FLAGS /arch:AVX512)
elseif(APPLE)
  # One command may build for both processors. For ARM64 alone, these go unused.
  set(for_x86 "-Wno-unused-command-line-argument -Xarch_x86_64")
  set(RAYPROBE_AVX2_FLAGS "${for_x86} -march=haswell")
  set(RAYPROBE_AVX512_FLAGS "${for_x86} -march=skylake-avx512")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(RAYPROBE_AVX2_FLAGS "-mavx2 -mfma -mbmi -mbmi2")
  # On Windows, GCC may spill a wide register with an aligned move to a stack that is not aligned.
  if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    string(APPEND RAYPROBE_AVX2_FLAGS " -Wa,-muse-unaligned-vector-move")
  endif()
  # This tuning keeps even copies out of 512-bit registers, whose use slows some processors' clocks.
  set(RAYPROBE_AVX512_FLAGS
    "${RAYPROBE_AVX2_FLAGS} -mavx512f -mavx512vl -mavx512bw -mavx512dq -mtune=skylake-avx512")
endif()

function(rayprobe_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise)
    # <stdatomic.h> needs this, and Visual Studio 2022 17.5 or later.
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANG_AND_ID:C,MSVC>:/experimental:c11atomics>)
    return()
  endif()
  # One answer on every processor: nothing may be fused or reordered, whatever flags came before.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
  # GCC 12's straight-line vectoriser fuses regardless, and drops roundings to float.
  target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
  # Before version 16, Clang miscompiles some WebAssembly vectors that are filled from memory.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32 AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16)
    target_compile_options(${target} PRIVATE -fno-vectorize -fno-slp-vectorize)
  endif()
  # Hidden visibility does not reach C++'s standard templates, or other people's static libraries.
  get_target_property(type ${target} TYPE)
  if(type STREQUAL SHARED_LIBRARY AND APPLE)
    target_link_options(${target} PRIVATE LINKER:-exported_symbol,_rpb_*)
  elseif(type STREQUAL SHARED_LIBRARY AND UNIX)
    target_link_options(${target} PRIVATE
      LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  endif()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>)
  if(MINGW)
    # Its isfinite() and isnan() pass a double to the float version, in a branch that is not taken.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
  if(RAYPROBE_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(RAYPROBE_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${RAYPROBE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    target_compile_definitions(${target} PRIVATE RPB_SANITIZED)
    target_link_options(${target} PUBLIC -fsanitize=${RAYPROBE_SANITIZE})
  endif()
  if(RAYPROBE_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link -gline-tables-only)
  endif()
endfunction()
