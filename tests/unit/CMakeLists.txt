pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# FOLDER_TOPIC.c tests a topic of src/FOLDER, and links only that folder and those below it.
file(GLOB sources CONFIGURE_DEPENDS *_*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  string(REGEX MATCH "^[a-z]+" folder ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE perfcase_${folder} perfcase_stats PkgConfig::CMOCKA)
  target_compile_definitions(${name} PRIVATE TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
  # One folder deep, like bin/, so that a test finds the runner as perfcase does.
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit)
  add_dependencies(${name} perfcase-runner)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
