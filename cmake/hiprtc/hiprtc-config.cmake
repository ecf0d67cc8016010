include("${CMAKE_CURRENT_LIST_DIR}/../hip/rosehip-common.cmake")

set(hiprtc_INCLUDE_DIR "${ROSEHIP_ROOT}/include")
set(hiprtc_INCLUDE_DIRS "${ROSEHIP_ROOT}/include")
set(hiprtc_LIB_INSTALL_DIR "${ROSEHIP_ROOT}/lib")
set(hiprtc_LIBRARY hiprtc::hiprtc)
set(hiprtc_LIBRARIES hiprtc::hiprtc)

if(NOT TARGET hiprtc::hiprtc)
  rosehip_import_library(hiprtc::hiprtc hiprtc)
endif()
