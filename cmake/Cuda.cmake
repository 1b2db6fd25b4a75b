# Sets device_sources and device_libraries, for the library.

set(JDMIX_HAS_CUDA OFF)
if(JDMIX_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    find_package(CUDAToolkit 12 QUIET)
  endif()
  if(CUDAToolkit_FOUND)
    set(JDMIX_HAS_CUDA ON)
  endif()
endif()

if(NOT JDMIX_HAS_CUDA)
  message(STATUS "jdmix: building for the CPU only (the GPU needs JDMIX_CUDA=ON and nvcc 12 or later)")
  set(device_sources kernels/no_cuda.cpp)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES OFF CACHE STRING "The GPUs to compile for; OFF for 75, 80 and 90")
endif()
enable_language(CUDA)
message(STATUS "jdmix: building for CUDA ${CUDAToolkit_VERSION}")

add_library(jdmix-cuda OBJECT kernels/cuda_device.cu)
target_include_directories(jdmix-cuda PRIVATE include src kernels ${PROJECT_BINARY_DIR}/generated)
# CMake before 3.25.2 does not know CUDA C++20.
target_compile_options(jdmix-cuda PRIVATE -std=c++20 --threads=2 -Xfatbin=-compress-all $<$<BOOL:${JDMIX_WERROR}>:--Werror=all-warnings>)
if(NOT CMAKE_CUDA_ARCHITECTURES)
  # No kernel depends on the architecture, so one PTX serves all. Making it takes most of nvcc's time.
  target_compile_options(jdmix-cuda PRIVATE "-gencode=arch=compute_75,code=[sm_75,sm_80,sm_90,compute_75]")
endif()
set_target_properties(jdmix-cuda PROPERTIES CUDA_VISIBILITY_PRESET hidden CUDA_STANDARD_REQUIRED OFF)
set(device_sources $<TARGET_OBJECTS:jdmix-cuda>)
# The static runtime leaves the driver as the only thing that a user needs.
set(device_libraries CUDA::cudart_static ${CMAKE_DL_LIBS})
