# Finds every dependency before it complains, so that one message names all that is missing.

# A conda compiler has its own C library, which the headers of the system must not shadow.
string(FIND "${CMAKE_CXX_COMPILER}" "$ENV{CONDA_PREFIX}/" place)
if(DEFINED ENV{CONDA_PREFIX} AND place EQUAL 0)
  list(PREPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

add_library(jdmix-headers INTERFACE)
set(missing "")

function(jdmix_note_missing name debian conda)
  set(missing "${missing}\n  ${name} (Debian or Ubuntu: ${debian}; conda-forge: ${conda})" PARENT_SCOPE)
endfunction()

macro(jdmix_require_headers name header debian conda)
  find_path(JDMIX_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES eigen3)
  if(JDMIX_${name}_INCLUDE_DIR)
    target_include_directories(jdmix-headers SYSTEM INTERFACE ${JDMIX_${name}_INCLUDE_DIR})
  else()
    jdmix_note_missing(${name} ${debian} ${conda})
  endif()
endmacro()

jdmix_require_headers(Boost boost/math/distributions/normal.hpp libboost-dev libboost-headers)
jdmix_require_headers(CLI11 CLI/CLI.hpp libcli11-dev cli11)
jdmix_require_headers(Eigen Eigen/SparseCore libeigen3-dev eigen)
jdmix_require_headers(Highway hwy/highway.h libhwy-dev libhwy)
jdmix_require_headers(nlohmann_json nlohmann/json.hpp nlohmann-json3-dev nlohmann_json)
jdmix_require_headers(xxHash xxhash.h libxxhash-dev xxhash)

find_package(Threads REQUIRED)
find_package(fmt CONFIG QUIET)
if(fmt_FOUND)
  # A wheel cannot count on finding libfmt where it is installed.
  set(fmt_target $<IF:$<BOOL:${SKBUILD}>,fmt::fmt-header-only,fmt::fmt>)
  target_link_libraries(jdmix-headers INTERFACE ${fmt_target})
else()
  jdmix_note_missing(fmt libfmt-dev fmt)
endif()
find_package(ZLIB QUIET)
if(NOT ZLIB_FOUND)
  jdmix_note_missing(zlib zlib1g-dev zlib)
endif()
find_package(EXPAT MODULE QUIET)
if(NOT EXPAT_FOUND)
  jdmix_note_missing(expat libexpat1-dev expat)
endif()

if(missing)
  message(FATAL_ERROR "jdmix needs these libraries, which were not found:${missing}")
endif()
