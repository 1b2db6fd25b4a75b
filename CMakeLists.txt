cmake_minimum_required(VERSION 3.22)
project(jdmix VERSION 0.2.0 LANGUAGES CXX DESCRIPTION "Random graphs with a given joint degree matrix")

option(JDMIX_CUDA "Build the CUDA executors if a toolkit is found" ON)
option(JDMIX_MPI "Let the command share its work among MPI ranks if MPI is found" ON)
option(JDMIX_TESTS "Build the tests if GoogleTest is found" ${PROJECT_IS_TOP_LEVEL})
option(JDMIX_FUZZ "Build the fuzzer of the readers, with clang" OFF)
option(JDMIX_PYTHON "Build the Python module" OFF)
option(JDMIX_BY_FOLDER "Compile each folder as one unit, which shortens a whole build" ON)
option(JDMIX_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/ByFolder.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Measures.cmake)

# What the project's own targets compile with. Users of the library get none of it.
add_library(jdmix-internal INTERFACE)
target_include_directories(jdmix-internal INTERFACE include src kernels ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(jdmix-internal INTERFACE jdmix-headers)
target_compile_definitions(jdmix-internal INTERFACE JDMIX_VERSION="${PROJECT_VERSION}")
# Run lengths are computed in floating point, and must round alike on every processor.
target_compile_options(jdmix-internal INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow -ffp-contract=off $<$<BOOL:${JDMIX_WERROR}>:-Werror>>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 warns falsely on ordinary string concatenation.
  target_compile_options(jdmix-internal INTERFACE -Wno-restrict -Wno-stringop-overflow -Wno-array-bounds)
endif()

# These take longest, and Ninja starts on targets in the order in which they are added.
include(cmake/Cuda.cmake)
include(cmake/InstructionSets.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli/[^/]*|cpu/routines.cpp)$")
add_library(jdmix STATIC ${library_sources})
jdmix_compile_by_folder(jdmix)
target_sources(jdmix PRIVATE ${device_sources} ${routine_objects})
target_link_libraries(jdmix PRIVATE ${device_libraries})
target_precompile_headers(jdmix PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory> <optional>
  <span> <stop_token> <string> <vector> <fmt/format.h>)
add_library(jdmix::jdmix ALIAS jdmix)
target_include_directories(jdmix PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(jdmix PUBLIC cxx_std_20)
target_link_libraries(jdmix PRIVATE $<BUILD_INTERFACE:jdmix-internal> Threads::Threads ${fmt_target} ZLIB::ZLIB
  LibArchive::LibArchive Iconv::Iconv EXPAT::EXPAT)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(jdmix-cli ${cli_sources})
jdmix_compile_by_folder(jdmix-cli)
# It only parses arguments and calls the library.
target_compile_options(jdmix-cli PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(jdmix-cli PROPERTIES OUTPUT_NAME jdmix)
target_link_libraries(jdmix-cli PRIVATE jdmix jdmix-internal)

if(JDMIX_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(JDMIX_MPI AND MPI_FOUND)
  set_property(SOURCE src/cli/launcher.cpp PROPERTY COMPILE_DEFINITIONS JDMIX_MPI)
  target_link_libraries(jdmix-cli PRIVATE MPI::MPI_CXX)
endif()

add_executable(jdmix-bench EXCLUDE_FROM_ALL bench/device_bench.cpp)
target_link_libraries(jdmix-bench PRIVATE jdmix jdmix-internal)

if(JDMIX_FUZZ)
  add_executable(jdmix-fuzz tests/fuzz/fuzz_readers.cpp)
  target_link_libraries(jdmix-fuzz PRIVATE jdmix jdmix-internal -fsanitize=fuzzer)
endif()
if(JDMIX_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  include(cmake/Install.cmake)
endif()
if(JDMIX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
