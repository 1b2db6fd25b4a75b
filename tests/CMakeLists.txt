find_package(GTest QUIET)
if(NOT GTest_FOUND)
  message(STATUS "jdmix: GoogleTest was not found, so there are no tests")
  return()
endif()

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp)
add_executable(jdmix-tests ${test_sources})
jdmix_compile_by_folder(jdmix-tests)
target_include_directories(jdmix-tests PRIVATE .)
target_link_libraries(jdmix-tests PRIVATE jdmix jdmix-internal GTest::gmock_main LibArchive::LibArchive)
target_precompile_headers(jdmix-tests PRIVATE <gmock/gmock.h> <filesystem> <random> <fmt/format.h>)
set_target_properties(jdmix-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(jdmix-tests jdmix-cli)

# Stands in for the library of an NVIDIA driver that is too old.
add_library(jdmix-old-driver SHARED cli/old_driver.cpp)
set_target_properties(jdmix-old-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/old-driver)
add_dependencies(jdmix-tests jdmix-old-driver)

# The tests run from the source folder, and find the command beside themselves.
include(GoogleTest)
gtest_discover_tests(jdmix-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST)

# The linker keeps one copy of a weak function, which might then run on a processor that lacks its instructions.
foreach(name avx2 avx512)
  if(TARGET jdmix-${name})
    add_test(NAME InstructionSets.ShareNoFunction/${name} COMMAND ${CMAKE_NM} $<TARGET_OBJECTS:jdmix-${name}>)
    set_tests_properties(InstructionSets.ShareNoFunction/${name} PROPERTIES FAIL_REGULAR_EXPRESSION " W _Z[A-Z]*5jdmix")
  endif()
endforeach()
