# Optimised, with debug information, and never sanitized: the programs are there to be profiled.
foreach(name compute contention fsync sleep churn leak false_sharing pool pipeline)
  add_executable(lab_${name} ${name}.c lab.c)
  set_target_properties(lab_${name} PROPERTIES OUTPUT_NAME ${name}
                                               RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lab)
  target_compile_options(lab_${name} PRIVATE -O2 -g -fno-optimize-sibling-calls)
  target_link_libraries(lab_${name} PRIVATE pthread)
endforeach()
