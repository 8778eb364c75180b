package org.jetel.graph.runtime;

import java.net.URL;

/** `getContextURL` is the project's folder. */
public record GraphRuntimeContext(URL getContextURL) {}
