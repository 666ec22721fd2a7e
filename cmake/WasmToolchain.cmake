# A toolchain file for WebAssembly with SIMD128: Clang, LLD and wasi-libc. Where they are not the
# system's own, set WASI_SDK_PATH in the environment to a wasi-sdk.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext")

if(DEFINED ENV{WASI_SDK_PATH})
  set(CMAKE_C_COMPILER $ENV{WASI_SDK_PATH}/bin/clang)
else()
  set(CMAKE_C_COMPILER clang)
  set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
endif()
