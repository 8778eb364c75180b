# Debian has no Apache Arrow, so its C++ libraries come from Apache's own pyarrow wheel, which ./dev unpacks here.
set(cache_home $ENV{XDG_CACHE_HOME})
if(NOT cache_home)
  set(cache_home $ENV{HOME}/.cache)
endif()
file(STRINGS tools/requirements.txt pyarrow REGEX "^pyarrow==")
string(REPLACE "==" "-" pyarrow ${pyarrow})
# A build by pip has that wheel among its requirements.
find_path(unpacked_wheel ${pyarrow}.dist-info/METADATA PATHS ${cache_home}/samovar/${pyarrow} ${CMAKE_PREFIX_PATH}
          NO_DEFAULT_PATH NO_CACHE REQUIRED)
cmake_path(APPEND unpacked_wheel pyarrow OUTPUT_VARIABLE ARROW_FOLDER)
file(GLOB arrow_libraries ${ARROW_FOLDER}/libarrow.so.* ${ARROW_FOLDER}/libparquet.so.*)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
foreach(library IN LISTS arrow_libraries)
  cmake_path(GET library FILENAME name)
  file(CREATE_LINK ${library} ${PROJECT_BINARY_DIR}/lib/${name} SYMBOLIC)
endforeach()
# Through a link, so that the compiler's command line, and so ccache's key, is the same wherever the wheel is.
file(CREATE_LINK ${ARROW_FOLDER}/include ${PROJECT_BINARY_DIR}/arrow-headers SYMBOLIC)

file(GLOB arrow_users CONFIGURE_DEPENDS src/formats/arrow/*.cpp)
set_property(SOURCE ${arrow_users} PROPERTY COMPILE_OPTIONS -isystem arrow-headers)

file(GLOB arrow_sources CONFIGURE_DEPENDS src/arrow_module/*.cpp)
add_library(samovar-arrow MODULE ${arrow_sources})
target_include_directories(samovar-arrow PRIVATE src)
target_compile_options(samovar-arrow PRIVATE -isystem arrow-headers -fvisibility=hidden)
target_link_libraries(samovar-arrow PRIVATE ${arrow_libraries})
