// The Java classes that scripts can use. A module's `classes` describes each by its static members, with `$new` for
// its constructors and `$type` for the class of its objects. `$reachesOutside` and `$writes` are for the compiler.
//
// These need no JVM. A script that names any other class gets the real ones throughout, so that its objects fit together.
const packageRoots = ["java", "javax", "org", "com", "net", "edu"];
const modules = [
  "string",
  "numbers",
  "big_decimal",
  "date",
  "calendar",
  "formats",
  "collections",
  "regex",
  "codecs",
  "system",
];

function describeClass(name) {
  for (const module of modules) {
    const description = require(`java/${module}`).classes[name];
    if (description) return description;
  }
  return null;
}

// As in Rhino, it constructs with or without `new`.
function classOf(name, { $new, $type, ...statics }) {
  function JavaClass(...given) {
    return $new ? $new(...given) : host.refuse(`creating a ${name} is not supported`);
  }
  if ($type) JavaClass.prototype = $type.prototype;
  return Object.assign(JavaClass, statics, { $name: name });
}

const members = new Map();
let usesJvm = false;

function realClass(name) {
  const { findClass } = require("java/jvm");
  const found = findClass(name);
  // The log and the properties of System are the run's.
  if (name !== "java.lang.System") return found;
  return Object.setPrototypeOf(classOf(name, describeClass(name)), found);
}

function findMember(name) {
  const isNamedAsClass = /(?:^|\.)\p{Lu}[^.]*$/u.test(name);
  const description = isNamedAsClass ? describeClass(name) : null;
  if (description && (!usesJvm || /^org\.(?:pentaho|mozilla)\./.test(name))) return classOf(name, description);
  const found = usesJvm || isNamedAsClass ? realClass(name) : null;
  if (!found && isNamedAsClass) throw new Error(`no jar holds the class ${name}\n  ${host.whereJarsGo()}`);
  return found ?? packageOf(`${name}.`);
}

function memberOf(name) {
  if (!members.has(name)) members.set(name, findMember(name));
  return members.get(name);
}

// A member becomes a plain property on first use.
function packageOf(prefix) {
  const get = (_, key, self) => {
    if (key === "$prefix") return prefix;
    if (typeof key !== "string" || key.startsWith("$") || key in Object.prototype) return Object.prototype[key];
    return Object.defineProperty(self, key, { value: memberOf(prefix + key) })[key];
  };
  return Object.create(new Proxy({}, { get }));
}

function importClass(...types) {
  for (const type of types) globalThis[type.$name.replace(/.*[.$]/, "")] = type;
}

// `names` are those in the scripts.
function packages(names, needsJvm) {
  usesJvm = needsJvm;
  if (usesJvm) require("java/jvm").completeValueClasses();
  const importPackage = (...folders) => {
    for (const { $prefix } of folders) {
      for (const name of names.filter((word) => /^\p{Lu}/u.test(word) && !(word in globalThis))) {
        if (require("java/jvm").findClass($prefix + name)) globalThis[name] = memberOf($prefix + name);
      }
    }
  };
  const roots = Object.fromEntries(packageRoots.map((name) => [name, packageOf(`${name}.`)]));
  return { Packages: packageOf(""), ...roots, importClass, importPackage };
}

return { describeClass, packageRoots, packages };
