// Classes that reach outside the script.
const { logLevels } = require("kettle_objects");
const { javaString } = require("java/string");

class File {
  constructor(...parts) {
    this.path = parts.join("/").replace(/(?<=.)\/+$/, "");
  }

  get facts() {
    return host.fileFacts(this.path);
  }

  exists() {
    return this.facts.exists;
  }

  isDirectory() {
    return this.facts.isFolder;
  }

  isFile() {
    return this.exists() && !this.isDirectory();
  }

  length() {
    return this.facts.size;
  }

  lastModified() {
    return this.facts.modified;
  }

  getName() {
    return javaString(this.path.split("/").pop());
  }

  getParent() {
    return javaString(/^(.+)\/|^(\/)./.exec(this.path)?.slice(1).join("") ?? null);
  }

  getParentFile() {
    return this.getParent() && new File(this.getParent());
  }

  getPath() {
    return javaString(this.path);
  }

  getAbsolutePath() {
    return javaString(this.facts.path);
  }

  listFiles() {
    return this.isDirectory()
      ? host.listFolder(this.path).map((path) => new File(this.path, path.split("/").pop()))
      : null;
  }

  list() {
    return this.listFiles()?.map((file) => file.getName()) ?? null;
  }

  mkdirs() {
    return !this.exists() && succeeds(() => host.createFolder(this.path));
  }

  mkdir() {
    return this.getParentFile()?.exists() !== false && this.mkdirs();
  }

  createNewFile() {
    return !this.exists() && host.appendToFile(this.path, new Int8Array(0)) === null;
  }

  delete() {
    return this.exists() && succeeds(() => host.removeFile(this.path));
  }

  renameTo(other) {
    return succeeds(() => host.moveFile(this.path, other.path));
  }

  toString() {
    return this.path;
  }
}

function succeeds(work) {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

function inputStream(file) {
  let rest = host.readFile(`${file}`);
  return {
    available: () => rest.length,
    close() {},
    read(bytes, from = 0, count = bytes?.length ?? 1) {
      if (rest.length === 0) return -1;
      const piece = rest.subarray(0, count);
      rest = rest.subarray(count);
      bytes?.set(piece, from);
      return bytes ? piece.length : piece[0] & 255;
    },
  };
}

function outputStream(file, appends = false) {
  if (!appends && new File(file).isFile()) host.removeFile(`${file}`);
  const write = (given, from = 0, count = given.length) => {
    const bytes = typeof given === "number" ? Int8Array.of(given) : given;
    host.appendToFile(
      `${file}`,
      bytes instanceof Int8Array ? bytes.subarray(from, from + (count ?? 1)) : host.encode(`${given}`, ""),
    );
  };
  write("");
  return { write, flush() {}, close() {} };
}

function sleep(millis) {
  for (let left = millis; left > 0; left -= 50) host.nap(Math.min(left, 50));
}

const print = (text = "") => void host.log(logLevels.Minimal, `${text}`);
const byteArray = (size) => new Int8Array(size);
const localHost = () => ({
  getHostName: () => javaString(host.hostName()),
  getHostAddress: () => javaString(host.hostAddress()),
});
const outside = { $reachesOutside: true };
const outputClass = { ...outside, $writes: true, $new: outputStream };

const classes = {
  "java.lang.System": {
    ...outside,
    out: { print, println: print },
    err: { print, println: print },
    currentTimeMillis: () => Date.now(),
    nanoTime: () => Date.now() * 1e6,
    lineSeparator: () => javaString("\n"),
    getProperty: (name, fallback = null) => javaString(host.property(`${name}`) ?? fallback),
    setProperty: (name, value) => void host.setProperty(`${name}`, `${value}`),
    getenv: (name) => javaString(host.shellVariable(`${name}`)),
  },
  "java.lang.Thread": { ...outside, sleep },
  "java.lang.Exception": { $new: (message) => new Error(message) },
  "java.lang.RuntimeException": { $new: (message) => new Error(message) },
  "java.lang.reflect.Array": {
    newInstance: (type, size) =>
      type === 8 ? byteArray(size) : new Array(size).fill(typeof type === "number" ? 0 : null),
  },
  "java.io.File": { ...outside, $writes: true, $type: File, $new: (...parts) => new File(...parts), separator: "/" },
  "java.io.FileInputStream": { ...outside, $new: inputStream },
  "java.io.FileOutputStream": outputClass,
  "java.io.FileWriter": outputClass,
  "java.net.InetAddress": { ...outside, getLocalHost: localHost },
  "org.pentaho.di.core.Const": { CR: "\n", FILE_SEPARATOR: "/", createByteArray: byteArray },
  "org.mozilla.javascript.Context": {
    getCurrentContext: () => ({ getImplementationVersion: () => javaString("JavaScriptCore") }),
  },
};

return { classes };
