cmake_minimum_required(VERSION 3.22)
project(triangles LANGUAGES CXX)

find_package(jdmix REQUIRED)
add_executable(triangles triangles.cpp)
target_link_libraries(triangles PRIVATE jdmix::jdmix)
