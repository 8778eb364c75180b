package org.jetel.graph;

public record GraphParameter(String getName, String getValue) {}
