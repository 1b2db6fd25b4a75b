# Every file in src/statistics/measures is a measure, so adding a statistic means adding one file.

file(GLOB measure_files CONFIGURE_DEPENDS src/statistics/measures/*.hpp)
list(REVERSE measure_files)
set(measure_includes "")
set(measure_types "")
foreach(file IN LISTS measure_files)
  get_filename_component(name ${file} NAME_WE)
  string(APPEND measure_includes "#include \"statistics/measures/${name}.hpp\"\n")
  list(APPEND measure_types "measures::${name}::Measure")
endforeach()
list(JOIN measure_types ", " measure_types)
configure_file(src/statistics/all_measures.hpp.in generated/all_measures.hpp @ONLY)
