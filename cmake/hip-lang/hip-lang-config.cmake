# CMake loads this for enable_language(HIP), and links the target that it names into every HIP target.
include("${CMAKE_CURRENT_LIST_DIR}/../hip/rosehip-common.cmake")

if(NOT TARGET hip-lang::device)
  rosehip_import_targets(hip-lang)
endif()
set(HIP_COMPILER clang)
set(HIP_RUNTIME rocclr)
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
