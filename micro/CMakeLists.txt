# libperfcase is linked into other people's programs: always optimised, never sanitized, and with no
# symbol in sight but those of perfcase.h.
file(GLOB sources CONFIGURE_DEPENDS *.c ${PROJECT_SOURCE_DIR}/src/stats/*.c)
add_library(micro_objects OBJECT ${sources} ${PROJECT_SOURCE_DIR}/src/model/judge.c
                                 ${PROJECT_SOURCE_DIR}/src/base/arena.c)
set_target_properties(micro_objects PROPERTIES C_VISIBILITY_PRESET hidden
                                               POSITION_INDEPENDENT_CODE ON)
target_include_directories(micro_objects PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(micro_objects PRIVATE -O2 -fno-lto)

add_library(micro_shared SHARED $<TARGET_OBJECTS:micro_objects>)
set_target_properties(micro_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
# Bound at once, so that no lookup falls inside a timed loop.
target_link_options(micro_shared PRIVATE -Wl,-z,now -Wl,--no-undefined)

# In an archive, hidden symbols would still clash with the program's own. Joined into one object,
# they can be made local.
add_custom_command(OUTPUT perfcase.o
                   COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o perfcase.o
                           $<TARGET_OBJECTS:micro_objects>
                   COMMAND ${CMAKE_OBJCOPY} --localize-hidden perfcase.o
                   DEPENDS micro_objects $<TARGET_OBJECTS:micro_objects>
                   COMMAND_EXPAND_LISTS VERBATIM)
add_library(micro_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/perfcase.o)

foreach(library micro_shared micro_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME perfcase LINKER_LANGUAGE C
                                              LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                              ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(${library} INTERFACE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${library} PRIVATE m)
endforeach()

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/micro examples)

# The tests and the benchmark build these themselves. This target tells clang-tidy how.
file(GLOB users ${PROJECT_SOURCE_DIR}/tests/e2e/micro/*.c ${PROJECT_SOURCE_DIR}/tests/e2e/reporters/*.c
     ${PROJECT_SOURCE_DIR}/benchmarks/micro*.c)
add_library(micro_users OBJECT EXCLUDE_FROM_ALL ${users})
target_link_libraries(micro_users PRIVATE micro_shared)

# The pkg-config file finds the rest from its own place, so an installed tree can be moved.
include(GNUInstallDirs)
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(perfcase.pc.in perfcase.pc @ONLY)
install(TARGETS micro_shared micro_static DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${PROJECT_SOURCE_DIR}/include/perfcase.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/perfcase.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
