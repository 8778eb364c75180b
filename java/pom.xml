<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>samovar</groupId>
  <artifactId>samovar-java</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>client</module>
    <module>../examples/spring-boot</module>
  </modules>
</project>
