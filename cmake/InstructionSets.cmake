# The CPU's hot loops are compiled once for each instruction set; src/cpu/dispatch.cpp picks one at run time.
# Sets routine_objects, for the library.

function(jdmix_add_routines name)
  add_library(jdmix-${name} OBJECT src/cpu/routines.cpp)
  target_link_libraries(jdmix-${name} PRIVATE jdmix-internal)
  target_compile_definitions(jdmix-${name} PRIVATE JDMIX_ROUTINES=routines_${name})
  # Without optimisation nothing is inlined, and the linker would share these instructions with the baseline.
  target_compile_options(jdmix-${name} PRIVATE $<$<CONFIG:Debug>:-O1> ${ARGN})
  set(routine_objects ${routine_objects} $<TARGET_OBJECTS:jdmix-${name}> PARENT_SCOPE)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64")
  # Highway 1.0 marks all its functions for the cryptographic instructions, though none of those is used here.
  jdmix_add_routines(baseline -march=armv8-a+crypto)
else()
  jdmix_add_routines(baseline)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  jdmix_add_routines(avx2 ${avx2})
  jdmix_add_routines(avx512 ${avx2} -mavx512f -mavx512cd -mavx512vl -mavx512bw -mavx512dq -mavx512vpopcntdq)
endif()
