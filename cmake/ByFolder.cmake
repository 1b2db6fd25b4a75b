# Most of a file's compile time goes to the headers and templates that its neighbours use too. So the sources of one
# folder are compiled as one, and no two of them may give one name to different private things.

function(jdmix_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${JDMIX_BY_FOLDER} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()
