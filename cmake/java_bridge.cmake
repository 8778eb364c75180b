# java/bridge/ becomes java/samovar-bridge.jar beside the program. The JVM is loaded on first use, so the C++ half needs
# only JNI's headers.
find_package(Java 17 REQUIRED COMPONENTS Development)
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(SET jni_headers NORMALIZE ${javac}/../../include)
set_property(SOURCE src/connect/java/jvm.cpp src/connect/java/machine.cpp
             PROPERTY COMPILE_OPTIONS -isystem${jni_headers} -isystem${jni_headers}/linux)

# java/common/ comes after the user's jars on the class path, so that they may bring other versions.
find_program(MAVEN mvn REQUIRED)
set(janino java/janino.jar java/commons-compiler.jar)
add_custom_command(
  OUTPUT ${janino}
  COMMAND ${CMAKE_COMMAND} -E rm -rf java/common
  COMMAND ${MAVEN} --quiet --batch-mode --file ${PROJECT_SOURCE_DIR}/java/bridge/pom.xml
          org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies -DexcludeTransitive
          -Dmdep.stripVersion -DoutputDirectory=${PROJECT_BINARY_DIR}/java/common
  COMMAND mv java/common/janino.jar java/common/commons-compiler.jar java
  COMMAND ${CMAKE_COMMAND} -E touch ${janino}
  DEPENDS java/bridge/pom.xml
  COMMENT "Fetching the jars of java/bridge/pom.xml"
  VERBATIM)

set(quick_start -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)
file(GLOB_RECURSE bridge_sources CONFIGURE_DEPENDS java/bridge/*.java)
add_custom_command(
  OUTPUT java/samovar-bridge.jar
  COMMAND ${CMAKE_COMMAND} -E rm -rf bridge-classes
  COMMAND ${Java_JAVAC_EXECUTABLE} ${quick_start} --release 17 -encoding UTF-8 -proc:none -Xlint -Werror
          -classpath java/janino.jar:java/commons-compiler.jar -d bridge-classes ${bridge_sources}
  COMMAND ${Java_JAR_EXECUTABLE} ${quick_start} --create --no-compress --file java/samovar-bridge.jar -C bridge-classes .
  DEPENDS ${bridge_sources} ${janino}
  COMMENT "Building java/samovar-bridge.jar"
  VERBATIM)
add_custom_target(java_bridge ALL DEPENDS java/samovar-bridge.jar)
