find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${binding_sources})
jdmix_compile_by_folder(_core)
target_link_libraries(_core PRIVATE jdmix)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/src)

if(SKBUILD)
  install(TARGETS _core DESTINATION jdmix)
  install(TARGETS jdmix-cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
