cmake_minimum_required(VERSION 3.21)
project(saxpy LANGUAGES CXX HIP)
find_package(hip REQUIRED)

# The HIP compiler builds the kernel, and the C++ compiler the host code.
add_library(kernels STATIC saxpy.hip)
add_executable(saxpy main.cpp)
target_link_libraries(saxpy PRIVATE kernels hip::host)

enable_testing()
add_test(NAME saxpy COMMAND saxpy)
