// Kettle makes most of the errors here and then drops them, so a missing file is no error.
const { dateMask } = require("masks");

function factsOf(name) {
  if (name == null) throw new Error("the file's name is null");
  return host.fileFacts(`${name}`);
}

// Null unless the file exists.
function ifThere(name, result) {
  const facts = factsOf(name);
  return facts.exists ? result(facts) : null;
}

function isFile(name) {
  const facts = factsOf(name);
  return facts.exists && !facts.isFolder;
}

function baseName({ path }) {
  return path.slice(path.lastIndexOf("/") + 1);
}

function mayTransfer(from, to, overwrites) {
  return isFile(from) && (Boolean(overwrites) || !factsOf(to).exists);
}

return {
  isFile,
  fileExists: isFile,
  isFolder: (name) => factsOf(name).isFolder,
  getFileSize: (name) => factsOf(name).size,
  getShortFilename: (name) => ifThere(name, baseName),
  getFileExtension: (name) => ifThere(name, (facts) => /.\.([^.]*)$/.exec(baseName(facts))?.[1] ?? ""),
  getParentFoldername: (name) => ifThere(name, ({ path }) => path.slice(0, path.lastIndexOf("/")) || "/"),
  getLastModifiedTime: (name, pattern) =>
    ifThere(name, ({ modified }) => dateMask(`${pattern ?? "yyyy-MM-dd"}`).format(modified)),
  loadFileContent: (name, charset) => (name == null ? null : host.decode(host.readFile(`${name}`), `${charset ?? ""}`)),

  appendToFile(name, text) {
    if (text == null) throw new Error("appendToFile: the text is null");
    host.appendToFile(factsOf(name).path, host.encode(`${text}`, ""));
  },
  touch(name) {
    if (factsOf(name).exists) host.setModified(`${name}`, Date.now());
    else host.appendToFile(`${name}`, new Int8Array(0));
  },
  createFolder(name) {
    if (!factsOf(name).exists) host.createFolder(`${name}`);
  },
  deleteFile(name) {
    if (isFile(name)) host.removeFile(`${name}`);
  },
  copyFile(from, to, overwrites) {
    if (mayTransfer(from, to, overwrites)) host.copyFile(`${from}`, `${to}`);
  },
  moveFile(from, to, overwrites) {
    if (mayTransfer(from, to, overwrites)) host.moveFile(`${from}`, `${to}`);
  },
};
