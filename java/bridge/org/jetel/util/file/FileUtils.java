package org.jetel.util.file;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;

/** For local files. A relative name starts at `project`. */
public class FileUtils {
  public static URL getFileURL(URL project, String name) throws MalformedURLException {
    return getJavaFile(project, name).toURI().toURL();
  }
  public static String getFile(URL project, String name) throws MalformedURLException {
    return getJavaFile(project, name).getPath();
  }
  public static InputStream getInputStream(URL project, String name) throws IOException {
    return getFileURL(project, name).openStream();
  }

  public static OutputStream getOutputStream(URL project, String name, boolean appends, int compression)
      throws IOException {
    return new FileOutputStream(getJavaFile(project, name), appends);
  }

  public static File getJavaFile(URL project, String name) {
    File file = new File(name.replaceFirst("^file:", ""));
    return file.isAbsolute() || project == null ? file : new File(new File(URI.create(project.toString())),
        file.getPath());
  }
}
