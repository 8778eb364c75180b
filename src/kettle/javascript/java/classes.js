// The Java classes that scripts can use. A module's `classes` describes each by its static members, with `$new` for
// its constructors and `$type` for the class of its objects. `$reachesOutside` and `$writes` are for the compiler.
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
  return Object.assign(JavaClass, statics);
}

const members = new Map();

function memberOf(name) {
  if (!members.has(name)) {
    const isClass = /(?:^|\.)\p{Lu}[^.]*$/u.test(name);
    members.set(
      name,
      isClass
        ? classOf(name, describeClass(name) ?? host.refuse(`the Java class ${name} is not supported`))
        : packageOf(`${name}.`),
    );
  }
  return members.get(name);
}

// A member becomes a plain property on first use.
function packageOf(prefix) {
  const get = (_, key, self) => {
    if (typeof key !== "string" || key.startsWith("$") || key in Object.prototype) return Object.prototype[key];
    return Object.defineProperty(self, key, { value: memberOf(prefix + key) })[key];
  };
  return Object.create(new Proxy({}, { get }));
}

function packages() {
  return { Packages: packageOf(""), ...Object.fromEntries(packageRoots.map((name) => [name, memberOf(name)])) };
}

return { describeClass, packageRoots, packages };
