# java/bridge/ becomes java/samovar-bridge.jar beside the program. The JVM is loaded on first use, so the C++ half needs
# only JNI's headers.
find_package(Java 17 REQUIRED COMPONENTS Development)
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(SET jni_headers NORMALIZE ${javac}/../../include)
set_property(SOURCE src/connect/java/jvm.cpp src/connect/java/machine.cpp
             PROPERTY COMPILE_OPTIONS -isystem${jni_headers} -isystem${jni_headers}/linux)

set(quick_start -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)
file(GLOB_RECURSE bridge_sources CONFIGURE_DEPENDS java/bridge/*.java)
add_custom_command(
  OUTPUT java/samovar-bridge.jar
  COMMAND ${CMAKE_COMMAND} -E rm -rf bridge-classes
  COMMAND ${Java_JAVAC_EXECUTABLE} ${quick_start} --release 17 -encoding UTF-8 -proc:none -Xlint -Werror
          -d bridge-classes ${bridge_sources}
  COMMAND ${Java_JAR_EXECUTABLE} ${quick_start} --create --no-compress --file java/samovar-bridge.jar -C bridge-classes .
  DEPENDS ${bridge_sources}
  COMMENT "Building java/samovar-bridge.jar"
  VERBATIM)
add_custom_target(java_bridge ALL DEPENDS java/samovar-bridge.jar)
