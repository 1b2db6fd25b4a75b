# For users without root: conda env create -f environment.yml && conda activate jdmix
# Add cuda-toolkit for the GPU, and openmpi for MPI.
name: jdmix
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake
  - ninja
  - cli11
  - eigen
  - expat
  - fmt
  - gmock
  - gtest
  - libarchive
  - libboost-headers
  - libhwy
  - libiconv
  - nlohmann_json
  - xxhash
  - zlib
