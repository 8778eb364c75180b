# What `cmake --install` lays out. All that runs is in one folder, lib/samovar, and finds the rest by relative paths.
#
#   engine     the programs, the designer, the Java bridge, the Python package, and Apache Arrow
#   libraries  Debian's libraries and time zones, for a machine without them
#   commands   the front doors, links in bin/, manuals and examples
set(CMAKE_INSTALL_MESSAGE NEVER)
if(SKBUILD)
  set(home samovar/engine)
else()
  set(home lib/samovar)
endif()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/python SYMBOLIC)

add_custom_target(
  designer_files
  COMMAND test -d node_modules || npm ci --ignore-scripts --prefer-offline --loglevel=error
  COMMAND npm run --silent build -- --outdir=${PROJECT_BINARY_DIR}/designer
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/designer)

install(TARGETS samovar samovar-server samovar-arrow DESTINATION ${home} COMPONENT engine)
install(FILES ${arrow_libraries} DESTINATION ${home}/lib COMPONENT engine)
install(DIRECTORY ${PROJECT_BINARY_DIR}/designer DESTINATION ${home} COMPONENT engine)
install(DIRECTORY ${PROJECT_BINARY_DIR}/java DESTINATION ${home} COMPONENT engine OPTIONAL)
install(DIRECTORY python/samovar DESTINATION ${home}/python COMPONENT engine PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE DESTINATION ${home}/licenses COMPONENT engine)

function(install_with_script component)
  install(CODE "execute_process(COMMAND python3 \"${PROJECT_SOURCE_DIR}/tools/bundle.py\" ${component}
                \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${home}\" \"${ARROW_FOLDER}\" COMMAND_ERROR_IS_FATAL ANY)"
          COMPONENT ${component})
endfunction()
install_with_script(engine)
install_with_script(libraries)

if(NOT SKBUILD)
  list(TRANSFORM front_doors PREPEND ${PROJECT_BINARY_DIR}/ OUTPUT_VARIABLE front_door_paths)
  install(PROGRAMS ${front_door_paths} DESTINATION ${home} COMPONENT commands)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
  foreach(name samovar ${front_doors})
    file(CREATE_LINK ../${home}/${name} ${PROJECT_BINARY_DIR}/links/${name} SYMBOLIC)
  endforeach()
  install(DIRECTORY ${PROJECT_BINARY_DIR}/links/ DESTINATION bin COMPONENT commands)
  install(DIRECTORY examples DESTINATION share/samovar COMPONENT commands REGEX "/out/[^.]|/target$" EXCLUDE)
  install(DIRECTORY docs DESTINATION share/samovar COMPONENT commands)
  install(FILES README.md LICENSE DESTINATION share/samovar COMPONENT commands)
  install(CODE "execute_process(COMMAND python3 \"${PROJECT_SOURCE_DIR}/tools/manuals.py\" \"${PROJECT_BINARY_DIR}\"
                \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share\" COMMAND_ERROR_IS_FATAL ANY)" COMPONENT commands)
endif()

add_custom_target(
  bundle
  COMMAND ${CMAKE_COMMAND} -E rm -rf bundle
  COMMAND ${CMAKE_COMMAND} --install . --prefix ${PROJECT_BINARY_DIR}/bundle --strip)
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^(samovar|java|designer)")
add_dependencies(bundle ${targets})
